"""A snapshot or picture may hold anything, since an archive can bring it. Opened by itself, it is inert."""

from support.snapshots import svg

from annotator.campaign import people
from annotator.store import blobs
from annotator.store.models import Asset, Page


def test_opened_by_its_url_it_runs_no_script_and_fetches_nothing(person, workspace, serve, site, new_tab):
    away = site.origin
    script = f"<script>document.documentElement.id = 'ran'; fetch('{away}/script')</script>"
    html = (
        f'<meta http-equiv="refresh" content="0;{away}/refresh"><link rel="stylesheet" href="{away}/css">'
        f'<link rel="prefetch" href="{away}/ahead"><style>p {{background: url({away}/paint)}}</style>'
        f'<p>Tides</p><img src="{away}/img" onerror="document.documentElement.id = \'ran\'">{script}'
        f'<iframe src="{away}/frame"></iframe><object data="{away}/object"></object>'
    )
    more = f'{script}<image href="{away}/image" width="9" height="9"/><style>@import "{away}/import";</style>'
    with workspace.write() as session:
        session.get(Page, 1).html_key = blobs.put(session, html.encode())
        picture = blobs.put(session, svg("red").replace("</svg>", f"{more}</svg>").encode())
        session.add(Asset(page_id=1, name="a.svg", blob_key=picture))
        token = people.new_link(session, people.named(session, "Bo"), signs_in=True)
    server, tab, sam = serve(), new_tab(), person("Sam")
    paths = ("/projects/1/pages/1/snapshot/", "/projects/1/pages/1/snapshot/assets/a.svg")
    for path in paths:
        assert "/sign-in" in tab.request.get(server.origin + path).url
        assert sam.send("GET", path).status_code == 404
    tab.request.get(f"{server.origin}/join/{token}")
    for path in paths:
        assert tab.goto(server.origin + path, wait_until="networkidle").ok
        assert (tab.url, tab.evaluate("document.documentElement.id")) == (server.origin + path, "")
    assert site.requests == []
