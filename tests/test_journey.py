"""The whole job, in a real browser against the real server."""

import json
import zipfile

from playwright.sync_api import expect
from support.people import invite, set_up
from support.snapshots import svg
from support.trees import story, write

from annotator.formats import webdocs
from annotator.resources import SAMPLE_PAGES

expect.set_options(timeout=30_000)

ARTICLE = """<!doctype html><title>Bridge news</title><h1>The bridge closes in May</h1>
<p>Work starts on the third of the month, the council said.</p><p>It will last for six weeks.</p>
<p>A ferry runs meanwhile. Bicycles travel free.</p>"""


def label_the_article(tab, last_relation_key):
    """Split the last paragraph, put all under the title, and set every relation."""
    tab.get_by_role("link", name="Bridge news").click()
    rows = tab.get_by_role("treeitem")
    expect(rows.first).to_be_focused()
    expect(tab.frame_locator("#snapshot").get_by_role("heading")).to_have_text("The bridge closes in May")
    expect(tab.locator("#progress")).to_have_text("0 of 4 reviewed")
    for key in ("End", "Slash", "Enter", "Home", "Enter"):
        tab.keyboard.press(key)
    expect(rows.last).to_contain_text("Bicycles travel free.")
    for number, sibling_key in enumerate(("q", "q", "q", last_relation_key), 1):
        rows.nth(number).click()
        tab.keyboard.press("p")
        rows.first.click()
        for key in ("1", sibling_key, "Enter"):
            tab.keyboard.press(key)
        expect(tab.locator("#progress")).to_have_text(f"{number + 1} of 5 reviewed")
    expect(tab.locator("#save-state")).to_have_text("Saved")
    tab.reload()
    expect(tab.locator("#progress")).to_have_text("5 of 5 reviewed")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#title")).to_contain_text("栖澜早报")


def test_from_urls_to_a_dataset_with_agreement_figures(serve, new_tab, site, webdp, tmp_path):
    lead = set_up(new_tab(), serve(WEBDP_LOCAL_HOSTS="127.0.0.1"))
    lead.get_by_label("URLs of").fill(f"{site.put('/bridge', ARTICLE)}\n{site.origin}/gone")
    lead.get_by_label("Or saved pages").set_input_files(SAMPLE_PAGES / "pages" / "city-digest.html")
    lead.get_by_role("button", name="Capture").click()
    expect(lead.get_by_text("You have submitted 0 of 2")).to_be_visible()
    expect(lead.locator("#activity")).to_contain_text("/gone: the site answered HTTP 404")
    site.routes.clear()

    ann, bo = invite(lead, new_tab(), "Ann"), invite(lead, new_tab(), "Bo")
    label_the_article(ann, "q")
    bo.reload()
    expect(bo.locator("main")).not_to_contain_text("Ann")
    label_the_article(bo, "w")

    lead.get_by_role("link", name="Agreement").click()
    expect(lead.get_by_label("Coordinating").locator("dd")).to_have_text(["100.0", "80.0"])
    expect(lead.get_by_label("Overall").locator("dd")).to_have_text(["100.0", "90.0"])
    assert json.loads(webdp("agreement", "--json").stdout)["overall"] == {"uas": 100, "las": 90}
    lead.get_by_role("link", name="Bridge news").click()
    expect(lead.locator("mark")).to_have_text(["Sibling 3 · Narration", "Sibling 3 · List"])
    lead.get_by_role("button", name="Use as gold").last.click()

    lead.get_by_role("link", name="Export and import").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as dataset:
        assert [name for name in dataset.namelist() if name.endswith(".tsv")] == ["train/bridge.tsv"]
        blocks = webdocs.parse(dataset.read("train/bridge.tsv"))
    assert [(b.content.text[:8], b.content.xpath[-5:], b.parent, b.sibling_relation) for b in blocks[2:]] == [
        ("It will ", "/p[2]", 1, "Narration"),
        ("A ferry ", "/p[3]", 1, "Narration"),
        ("Bicycles", "/p[3]", 1, "List"),
    ]

    lead.get_by_label("A zip of the dataset").set_input_files(
        {"name": "set.zip", "mimeType": "application/zip", "buffer": download.value.path().read_bytes()}
    )
    lead.get_by_label("As the submitted work of").fill("Cy")
    lead.get_by_role("button", name="Import", exact=True).click()
    expect(lead.get_by_role("link", name="✓ Cy")).to_be_visible()


def test_the_demo_opens_a_page_shows_figures_and_leads_on_to_a_real_project(serve, new_tab, webdp, tmp_path):
    tab = new_tab()
    tab.goto(serve("--demo").link)
    expect(tab.get_by_role("treeitem").filter(has_text="Kelderby gave its river back")).to_be_focused()
    expect(tab.get_by_role("tree")).to_contain_text("Elaboration")
    assert json.loads(webdp("agreement", "--json").stdout)["documents"] == 4
    assert "Exported 5 documents" in webdp("export", tmp_path / "out").stdout

    tab.get_by_role("link", name="Demo").click()
    tab.get_by_role("link", name="Go on to your own project").click()
    tab.get_by_label("Your name").fill("Lee")
    tab.get_by_label("Password").fill("the lead's password")
    tab.get_by_role("button", name="Start").click()
    webdp("import", write(tmp_path / "mine.tsv", story()), "--as", "Lee")
    tab.reload()
    expect(tab.get_by_text("You have submitted 1 of 1")).to_be_visible()


def test_it_works_under_a_path_and_refuses_a_local_url_by_default(serve, new_tab, site):
    server = serve()
    server.stop()
    server.options = ("--url", f"{server.origin}/lab/webdp")
    server.start()
    tab = set_up(new_tab(), server)
    tab.get_by_label("URLs of").fill(site.put("/", ARTICLE))
    tab.get_by_role("button", name="Capture").click()
    expect(tab.locator("#activity")).to_contain_text("127.0.0.1 is a private address")
    assert tab.url == f"{server.origin}/lab/webdp/projects/1/"
    assert site.requests == []


def test_with_its_site_gone_a_page_looks_the_same_and_asks_for_nothing_outside(serve, new_tab, site, webdp):
    site.put("/style.css", "h1{color:rgb(1,2,3);background:url(/paper.svg)}", "text/css")
    for name in ("paper", "photo"):
        site.put(f"/{name}.svg", svg("ivory"), "image/svg+xml")
    extras = "<link rel=stylesheet href=/style.css><img src=/photo.svg><video src=/film.mp4></video>"
    webdp("add", site.put("/", ARTICLE + extras))
    server, tab, asked = serve(), new_tab(), []
    site.close()
    tab.goto(webdp("user", "add", "Ann", "--url", server.origin).stdout.strip())
    tab.get_by_label("Password").fill("Ann's password")
    tab.get_by_role("button", name="Save and sign in").click()
    tab.on("request", lambda request: asked.append(request.url))
    tab.get_by_role("link", name="Bridge news").click()
    frame = tab.frame_locator("#snapshot")
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("img")).to_have_js_property("naturalWidth", 200)
    assert [url for url in asked if not url.startswith((server.origin, "data:"))] == []
