"""Saved files and archives all become the same kind of snapshot."""

import gzip

import pytest
from support.archives import article, mhtml, warc, zipped
from support.snapshots import lines, svg

from annotator.capture import limits
from annotator.capture.crawl import Target
from annotator.capture.notices import notice_in
from annotator.capture.saved import from_file
from annotator.capture.urls import urls_in
from annotator.pipeline.inputs import inputs_in, scratch_unzipper
from annotator.pipeline.pages import capture

HTML = {"Content-Type": "text/html"}
PAGE = """<link rel=stylesheet href="{sheet}"><h1>Bridge</h1><p><img src="{picture}"></p><p id=late></p>
<script>setTimeout(() => late.textContent = "Set by a timer", 50)</script>"""
SHEET = "h1{font-size:41px}"


@pytest.fixture
def opened(tmp_path):
    with scratch_unzipper() as unzipper:

        def open_file(name, body):
            (tmp_path / name).write_bytes(body)
            return inputs_in([str(tmp_path / name)], unzipper)

        yield open_file


def web_archive(gzip_records=False):
    page = PAGE.format(sheet="/s.css", picture="/moved.svg")
    return warc(
        (
            "https://news.test/bridge",
            "200 OK",
            {**HTML, "Content-Encoding": "gzip"},
            gzip.compress(page.encode()),
        ),
        ("https://news.test/s.css", "200 OK", {"Content-Type": "text/css"}, SHEET),
        ("https://news.test/moved.svg", "301 Moved", {"Location": "http://cdn.test/a%20b.svg"}, ""),
        ("http://cdn.test/a%20b.svg", "200 OK", {"Content-Type": "image/svg+xml"}, svg("red")),
        ("https://news.test/gone", "404 Not Found", HTML, "<p>No</p>"),
        gzip=gzip_records,
    )


SAVED = {
    "page.mhtml": mhtml(
        (
            "https://news.test/bridge",
            "text/html",
            PAGE.format(sheet="cid:css-1@mhtml.blink", picture="a.svg"),
        ),
        ("cid:css-1@mhtml.blink", "text/css", SHEET),
        ("https://news.test/a.svg", "image/svg+xml", svg("red")),
    ),
    "crawl.warc": web_archive(),
    "crawl.warc.gz": web_archive(gzip_records=True),
    "crawl.wacz": zipped(
        {
            "archive/data.warc.gz": web_archive(True)
            + warc(("https://ads.test/", "200 OK", HTML, "Ad"), gzip=True),
            "pages/pages.jsonl": '{"format": "json-pages-1.0"}\n{"url": "https://news.test/bridge"}\n',
        }
    ),
    "complete.zip": zipped(
        {
            "saved/橋 news.html": "<!-- saved from url=(0024)https://news.test/bridge -->"
            + PAGE.format(sheet="./橋 news_files/s.css", picture="./橋 news_files/a.svg"),
            "saved/橋 news_files/s.css": SHEET,
            "saved/橋 news_files/a.svg": svg("red"),
            "saved/橋 news_files/frame.html": "<p>An advertisement</p>",
            "__MACOSX/saved/._橋 news.html": "\0",
        }
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_kind_gives_the_page_with_its_scripts_styles_pictures_and_url(opened, offline_browser, name):
    (source,) = opened(name, SAVED[name])
    snapshot = offline_browser.capture(source)
    assert lines(snapshot) == ["Bridge", "[picture]", "Set by a timer"]
    assert 41 in [style.size for style in snapshot.layout.styles]
    assert list(snapshot.assets.values()) == [svg("red").encode()]
    assert snapshot.url == "https://news.test/bridge"


def test_a_saved_page_that_its_scripts_wipe_is_taken_without_them(offline_browser, tmp_path):
    (tmp_path / "app.html").write_text(article("bridge", "<script>document.body.innerHTML = 'Oops'</script>"))
    assert lines(capture(offline_browser, from_file(tmp_path / "app.html")))[0] == "The bridge closes in May"


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("a.zip", b"not a zip", "damaged or locked"),
        ("a.zip", zipped({"notes.md": "x"}), "no saved page or archive"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}), "only 3 deep"),
        ("a.mhtml", b"plain text", "holds no web page"),
        ("a.mhtml", SAVED["page.mhtml"][:-200], "cut short"),
        ("a.warc", b"plain text\n", "not a readable WARC"),
        ("a.warc", b"", "holds no web page"),
        ("a.xml", b"<feed/>", "nor a sitemap"),
        ("a.txt", b"\n", "no URL in it"),
        ("a.pdf", b"%PDF-1.7", "not a web page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_use_is_named_with_the_cause(opened, name, body, cause):
    (failure,) = opened(name, body)
    assert failure.state == "failed"
    assert name in failure.message
    assert cause in failure.message


def test_an_archive_that_expands_past_the_limit_is_refused(opened, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", limits.MEGABYTE)
    inner = zipped({"page.html": " " * 600_000})
    assert "limit of 1 MB" in opened("two.zip", zipped({"a.zip": inner, "b.zip": inner}))[1].message
    assert (
        "limit of 1 MB"
        in opened("big.warc.gz", warc(("http://a.test/", "200 OK", HTML, " " * 2**21), gzip=True))[0].message
    )


def test_a_list_of_urls_reads_as_people_write_it(opened):
    text = 'URL,Title\r\n"http://a.test/1,2",One\r\nTwo\thttps://b.test/?q=1\r\n\r\n# later\r\n c.test/x '
    urls = ["http://a.test/1,2", "https://b.test/?q=1", "https://c.test/x"]
    assert urls_in(text) == urls
    assert opened("urls.csv", text.encode("utf-16")) == list(map(Target, urls))
    for typed in (
        "http://a.test/1,http://a.test/2",
        "[One](http://a.test/1), <http://a.test/2>",
        "URL;Title\nhttp://a.test/1;One\nhttp://a.test/2;Two, too",
    ):
        assert urls_in(typed) == ["http://a.test/1", "http://a.test/2"]
    assert opened("plain.csv", b"http://a.test/1,One") == [Target("http://a.test/1")]


@pytest.mark.parametrize(
    ("title", "text", "kind"),
    [
        ("Just a moment...", ["news.test"], "verification"),
        ("", ["环境异常", "当前环境异常，完成验证后即可继续访问。"], "verification"),
        ("News", ["Please verify you are a human"], "verification"),
        ("News", ["Sign in to continue"], "sign-in"),
        ("", ["该内容已被发布者删除"], "is gone"),
        ("News", ["Sorry, this article has been removed."], "is gone"),
        ("404 | News", ["Oh dear"], "is gone"),
    ],
)
def test_notices_are_told_from_articles(title, text, kind):
    assert kind in notice_in(title, text, text)
    assert notice_in(title, [*text, "A long story about it. " * 50], text) is None


def test_a_short_article_is_not_a_notice():
    text = ["404 runners finish the race", "The page of results is on our site."]
    assert notice_in(text[0], text, [*text, "Sign in"]) is None


def test_a_warc_that_is_cut_short_gives_its_whole_pages_and_says_so(opened):
    pages = [(f"http://a.test/{name}", "200 OK", HTML, article(name)) for name in ("bridge", "tunnel")]
    source, failure = opened("cut.warc", warc(*pages)[:-60])
    assert (source.name, "cut short" in failure.message) == ("bridge", True)


def test_a_folder_that_only_starts_with_a_pages_name_is_not_its_own(opened):
    found = opened(
        "site.zip", zipped({"news.html": "", "news-archive/2020.html": "", "news-Dateien/frame.html": ""})
    )
    assert [source.name for source in found] == ["news", "2020"]
