"""A captured page is hostile. 127.0.0.2 plays the internet, and 127.0.0.1 the lab's own network."""

import pytest
from support.snapshots import lines, svg

from annotator.capture import limits, saved, sources
from annotator.capture.guard import is_public
from annotator.discourse.errors import InputError


def test_a_page_from_the_internet_reaches_no_private_address(capture_url, internet, site):
    inside, named = site.put("/secret", "Secret"), f"http://inside.test:{site.port}/secret"
    internet.put("/bounce", status=302, Location=inside)
    internet.put("/worker.js", f"new WebSocket('ws{inside[4:]}'); fetch('{inside}')", "text/javascript")
    tags = "".join(
        f'<img src="{url}"><iframe src="{url}"></iframe><link rel=stylesheet href="{url}">'
        for url in (inside, named, "/bounce")
    )
    script = f"fetch('{inside}'); new WebSocket('ws{inside[4:]}');"
    script += f"new Worker('/worker.js'); navigator.sendBeacon('{named}')"
    snapshot = capture_url(internet.put("/", f"<p>News</p>{tags}<script>{script}</script>"))
    assert {"/bounce", "/worker.js"} <= set(internet.requests)
    assert site.requests == []
    assert "Secret" not in snapshot.html


def test_a_private_address_is_refused_by_name_and_by_redirect(capture_url, internet, site):
    inside = site.put("/secret", "Secret")
    for url in (f"http://inside.test:{site.port}/secret", internet.put("/", status=302, Location=inside)):
        with pytest.raises(InputError, match="is a private address"):
            capture_url(url)
    assert site.requests == []


def test_a_local_page_lends_no_trust_to_the_one_that_it_redirects_to(capture_url, internet, site):
    outside = internet.put("/", f'<p>News</p><img src="{site.origin}/secret">')
    assert lines(capture_url(site.put("/", status=302, Location=outside)))[0] == "News"
    assert "/secret" not in site.requests


def test_which_addresses_are_public():
    private = [
        "10.1.2.3",
        "127.0.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fc00::1",
    ]
    private += ["::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]
    assert [address for address in [*private, "8.8.8.8", "2600::1"] if is_public(address)] == [
        "8.8.8.8",
        "2600::1",
    ]


def test_sites_share_no_cookies_or_storage(capture_url, internet):
    script = "document.write('Had:', document.cookie, localStorage.mark ?? '');"
    script += "document.cookie = localStorage.mark = 'x=1'"
    internet.put("/", f"<script>{script}</script>")
    internet.put("/framing", f'<p>Other</p><img src="{internet.origin}/pixel">')
    assert lines(capture_url(f"{internet.origin}/")) == ["Had:"]
    capture_url(f"http://other.test:{internet.port}/framing")
    assert "/pixel" in internet.requests
    assert not any(
        headers["Cookie"]
        for path, headers in zip(internet.requests, internet.headers, strict=True)
        if path == "/pixel"
    )
    assert "webdp-annotator/" in internet.headers[0]["User-Agent"]


def test_offline_makes_no_request(capture_html, offline_browser, site):
    url = site.put("/", "<p>Page</p>")
    capture_html(
        f'<p>Saved</p><img src="{url}"><link rel=stylesheet href="{url}"><script>fetch("{url}")</script>'
    )
    with pytest.raises(InputError, match="cannot be fetched offline"):
        offline_browser.capture(sources.from_url(url))
    assert site.requests == []


def test_a_saved_page_reads_only_its_own_files(offline_browser, tmp_path):
    folder = tmp_path / "downloads"
    (folder / "page_files").mkdir(parents=True)
    (folder / "page_files" / "own.svg").write_text(svg("green"))
    (tmp_path / "above.svg").write_text(svg("red"))
    (folder / "page_files" / "link.svg").symlink_to(tmp_path / "above.svg")
    (folder / "notes.html").write_text("Secret")
    pictures = [
        "page_files/own.svg",
        "../above.svg",
        "..%2Fabove.svg",
        (tmp_path / "above.svg").as_uri(),
        "page_files/link.svg",
    ]
    (folder / "page.html").write_text(
        "".join(f'<img src="{url}">' for url in pictures)
        + f'<iframe src="notes.html"></iframe><iframe src="{(folder / "notes.html").as_uri()}"></iframe>'
        + "<script>fetch('notes.html').then(r => r.text()).then(text => document.body.append(text))</script>"
    )
    snapshot = offline_browser.capture(saved.from_file(folder / "page.html"))
    assert list(snapshot.assets.values()) == [svg("green").encode()]
    assert "Secret" not in snapshot.html


def test_pages_that_loop_or_open_dialogs_end_and_the_next_is_captured(capture_html, monkeypatch):
    assert lines(
        capture_html("<script>alert(1); confirm(2); onbeforeunload = () => 'x'; open('a')</script><p>On</p>")
    ) == ["On"]
    with (
        monkeypatch.context() as patch,
        pytest.raises(InputError, match="did not finish loading in 2 seconds"),
    ):
        patch.setattr(limits, "SECONDS", 2)
        capture_html("<p>Loop</p><script>while (true);</script>")
    assert lines(capture_html("<p>Next</p>")) == ["Next"]


def test_pages_past_a_limit_are_refused(capture_html, capture_url, site, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 100)
    with pytest.raises(InputError, match="limit of 100 elements"):
        capture_html("<p>x</p>" * 200)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="limit of 1 MB"):
        capture_html("x" * 2**21)
    with pytest.raises(InputError, match="limit of 1 MB"):
        capture_url(site.put("/", "x" * 2**21))


def test_an_answer_that_is_not_a_page_is_refused_with_its_cause(capture_url, site):
    for url, message in (
        (f"{site.origin}/gone", "HTTP 404 Not Found"),
        (site.put("/members", "Sign in", status=403), "save it, and add the saved file"),
        (site.put("/paper", "%PDF", "application/pdf"), "application/pdf, not a web page"),
        ("http://nowhere.invalid/", "the host name nowhere.invalid was not found"),
    ):
        with pytest.raises(InputError, match=message):
            capture_url(url)
