import gzip
import time

import pytest
from support.archives import article
from support.site import Site

from annotator.capture import limits


def links(*paths):
    return "<nav>" + "".join(f'<a href="{path}">Next</a>' for path in paths) + "</nav>"


def added(result):
    return [line.split("“")[1].split("”")[0] for line in result.stdout.splitlines() if "added as" in line]


def sitemap(kind, entry, urls):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    return (
        f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'
    )


@pytest.fixture
def elsewhere():
    served = Site()
    served.put("/far", article("canal"))
    yield served
    served.close()


@pytest.fixture
def news(site, elsewhere):
    site.put("/robots.txt", "User-agent: webdp-annotator\nDisallow: /private\nDisallow: /start", "text/plain")
    away = f"{elsewhere.origin}/far"
    site.put(
        "/start",
        article("road", links("/news/a#top", "news/a", "/b", "/private", "/out", "/x.pdf", "mailto:x", away)),
    )
    site.put("/news/a", article("bridge", links("/start", "/news/deep", "/private")))
    site.put("/b", article("tunnel"))
    site.put("/out", status=302, Location=away)
    site.put("/news/deep", article("ferry", links("/news/deeper")))
    site.put("/private", article("vault"))
    return site


def test_a_crawl_keeps_to_its_depth_site_and_robots_txt_and_goes_on_where_it_stopped(webdp, news):
    result = webdp("add", f"{news.origin}/start", "--depth", 1)
    assert added(result) == ["start", "a", "b"]
    assert "/private: skipped, as robots.txt forbids it" in result.stdout
    assert "/out: skipped, as it leads out of bounds" in result.stdout
    assert added(webdp("add", f"{news.origin}/start", "--depth", 2)) == ["deep"]
    pages = [path for path in news.requests if path not in ("/robots.txt", "/out", "/favicon.ico")]
    assert sorted(pages) == ["/b", "/news/a", "/news/deep", "/start"]


def test_a_crawl_keeps_to_its_pattern_and_page_count(webdp, news):
    result = webdp("add", f"{news.origin}/start", "--depth", 9, "--match", "/news/*", "--max-pages", 3)
    assert added(result) == ["start", "a", "deep"]
    assert "more pages than the limit of 3" in result.stdout


def test_a_sitemap_index_gives_its_pages_under_robots_txt(webdp, news):
    pages = sitemap(
        "urlset", "url", [f"{news.origin}{path}" for path in ("/private", "/b", "/news/a", "/news/deep")]
    )
    inner = news.put("/pages.xml.gz", gzip.compress(pages.encode()), "application/gzip")
    index = news.put(
        "/sitemap.xml",
        sitemap("sitemapindex", "sitemap", [inner, f"{news.origin}/sitemap.xml"]),
        "application/xml",
    )
    assert added(webdp("add", index, "--max-pages", 2)) == ["b", "a"]
    assert "/private" not in news.requests


def test_a_site_whose_robots_txt_fails_is_not_crawled(webdp, news):
    news.put("/robots.txt", status=500)
    result = webdp("add", f"{news.origin}/start", "--depth", 1)
    assert added(result) == ["start"]
    assert "robots.txt could not be read (the site answered HTTP 500" in result.stdout


def test_requests_are_spaced_and_retry_after_is_obeyed(webdp, site):
    asked = []

    def answer(subject):
        asked.append(time.monotonic())
        busy = len(asked) == 1
        return (
            (429, {"Retry-After": "3"}, b"")
            if busy
            else (200, {"Content-Type": "text/html"}, article(subject).encode())
        )

    site.routes.update({"/a": lambda: answer("bridge"), "/b": lambda: answer("tunnel")})
    assert added(webdp("add", f"{site.origin}/a", f"{site.origin}/b", "--delay", 2)) == ["a", "b"]
    # Lower bounds only, with room for a request that is slow to arrive: a busy machine cannot fail them.
    assert asked[1] - asked[0] > 2.9
    assert asked[2] - asked[1] > 0.5


def test_a_host_that_asks_for_a_long_wait_is_left_alone(webdp, site):
    url = site.put("/a", status=503, Retry_After="3600")
    assert "left alone for 60 minutes" in webdp("add", url, status=1).stderr
    assert site.requests.count("/a") == 1


def test_a_notice_is_not_added_unless_it_is_asked_for(webdp, site):
    url = site.put("/a", "<title>Just a moment...</title><p>Checking your browser before you go on.</p>")
    assert "save it, and add the saved file" in webdp("add", url, status=1).stderr
    assert added(webdp("add", url, "--keep-notices")) == ["a"]


def test_a_script_that_never_comes_does_not_hold_back_the_page(webdp, site, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 1)
    site.routes["/stuck.js"] = lambda: time.sleep(100) or (200, {}, b"")
    assert (
        "with 3 blocks"
        in webdp("add", site.put("/a", f'<script src="/stuck.js"></script>{article("bridge")}')).stdout
    )


def test_a_sitemap_leads_to_no_other_site(webdp, news, elsewhere):
    pages = sitemap("urlset", "url", [f"{elsewhere.origin}/far", f"{news.origin}/b"])
    assert added(webdp("add", news.put("/sitemap.xml", pages, "text/xml"))) == ["b"]
    assert elsewhere.requests == []


def test_a_crawl_goes_on_from_a_page_that_is_refused_and_an_odd_status_is_one_line(webdp, news):
    news.put("/odd", status=300)
    result = webdp(
        "add", news.put("/hub", "<p>Sign in to continue</p>" + links("/b", "/odd")), "--depth", 1, status=1
    )
    assert added(result) == ["b"]
    assert "/odd: the site answered HTTP 300" in result.stderr
