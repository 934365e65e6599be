"""The stream holds what a reader sees, and XPaths lead to it in lxml and in Chromium."""

import base64

import lxml.html
import pytest
from support.snapshots import contents, lines

from annotator.discourse.blocks import bare

ARTICLE = "<p>" + "The harbour reopened on Monday after the storm. " * 8 + "</p>"


def test_inline_formatting_neither_splits_nor_doubles_text(capture_html):
    page = """<h1>A <em>big</em> <a href="/x"><b>d</b>ay</a> 😀𠮷</h1><p>One<br>two <code>x</code>.</p>
    <table><tr><td>a</td><td>b</td></tr></table><pre>if x:\n    y()</pre>
    <p style="text-transform:uppercase">low</p>"""
    assert lines(capture_html(page)) == ["A big day 😀𠮷", "One", "two x.", "a b", "if x: y()", "low"]


def test_what_is_hidden_is_not_in_the_stream(capture_html):
    styles = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "position:absolute;left:-9999px",
        "font-size:0",
    ]
    styles += ["height:0;overflow:hidden", "position:absolute;clip:rect(0,0,0,0)"]
    hidden = "".join(f'<p style="{style}">Secret words here</p>' for style in styles)
    snapshot = capture_html(f"{ARTICLE}{hidden}<noscript>Secret</noscript><template>Secret</template>")
    assert bare(snapshot.layout.stream) == bare(ARTICLE[3:-4])


BUILT = """<script>for (const [outer, inner] of [["p", "div"], ["p", "p"], ["a", "a"], ["h2", "h3"],
    ["li", "li"],
  ["table", "div"], ["div", "td"], ["form", "form"], ["button", "button"], ["b", "p"], ["h1", "p"]]) {
  const parent = document.body.appendChild(document.createElement(outer));
  parent.append(`before ${outer} ${inner}`, Object.assign(document.createElement(inner),
  {textContent: `in ${outer} ${inner}`}), "after");
  parent.style.display = parent.firstElementChild.style.display = "block";
}</script>"""
AWKWARD = {
    "no tbody": "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>",
    "section in p": "<p>before<section>inside</section>after</p><p>next</p>",
    "built by a script": f"<body>{BUILT}",
    "void elements": "<picture><source srcset=x></picture><p>a<wbr>b</p><embed src=x hidden><p>c</p>",
    "odd names": "<o:p style=display:block>word</o:p><svg width=99 height=99>"
    "<foreignObject width=99 height=99><p>in svg</p></foreignObject></svg>",
    "deep": "".join(f"<div>level {n}" for n in range(320)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_xpaths_hold_in_lxml_and_in_chromium(capture_html, new_tab, name):
    snapshot = capture_html(f"<!doctype html>{AWKWARD[name]}<p>The end</p>")
    document, tab = lxml.html.fromstring(snapshot.html), new_tab()
    tab.set_content(snapshot.html)
    found = [content for content in contents(snapshot) if not content.picture]
    evaluate = "paths => paths.map(path => document.evaluate(path, document, null, 2).stringValue)"
    for content, in_chromium in zip(
        found, tab.evaluate(evaluate, [content.xpath for content in found]), strict=True
    ):
        (element,) = document.xpath(content.xpath)
        assert bare(content.text) in bare(element.text_content()) == bare(in_chromium)
    assert found[-1].text == "The end"


def test_text_after_a_huge_inline_picture_is_kept(capture_html):
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><!--{"x" * 9_000_000}--></svg>'
    snapshot = capture_html(
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"><p>Last</p>'
    )
    assert lines(snapshot) == ["[picture]", "Last"]
    assert lxml.html.fromstring(snapshot.html).xpath("string(//p)") == "Last"
    assert list(snapshot.assets.values()) == [picture.encode()]


def test_a_snapshot_holds_nothing_that_runs(capture_html):
    page = """<body onload="x()"><script>1</script><a href=" JavaScript:x()" onclick="x()">Link</a>
    <iframe src="javascript:1"></iframe><svg><script>1</script><a xlink:href="javascript:1"></a></svg>
    <style>p::after{content:"\\3c/style>"}</style><meta http-equiv=refresh content="99;url=/x">
    <p>&lt;script&gt;</p>"""
    html = capture_html(page).html.lower()
    assert not [
        word for word in ("<script", "javascript:", "onload", "onclick", "<iframe", "refresh") if word in html
    ]


CHINESE, TRADITIONAL = (
    "市政府今天宣布新的交通计划，明年开始实施。",
    "市政府今天宣佈新的交通計劃，明年開始實施。",
)
ENCODED = [
    (CHINESE + "镕", "gbk", "gb2312"),
    (TRADITIONAL, "big5", "big5"),
    ("市は本日、新しい交通計画を発表しました。①髙", "cp932", "shift_jis"),
    ("أعلنت المدينة اليوم خطة جديدة للنقل", "windows-1256", "windows-1256"),
    ("“Café” – it’s open", "windows-1252", "iso-8859-1"),
    ("“İşte” bugün’ün haberi", "windows-1254", "iso-8859-9"),
    (CHINESE, "utf-8", "gb2312"),
    (CHINESE * 3, "gbk", "utf-8"),
    (CHINESE, "utf-8", ""),
    (CHINESE, "utf-16", ""),
]


@pytest.mark.parametrize(("text", "encoding", "declared"), ENCODED, ids=[f"{e}-{d}" for _, e, d in ENCODED])
def test_encodings_give_the_right_text(capture_html, capture_url, site, text, encoding, declared):
    meta = f'<meta charset="{declared}">' if declared else ""
    assert lines(capture_html(f"<html>{meta}<p>{text}</p>".encode(encoding))) == [text]
    media_type = f"text/html; charset={declared}" if declared else "text/html"
    assert lines(capture_url(site.put("/", f"<html><p>{text}</p>".encode(encoding), media_type))) == [text]


@pytest.mark.parametrize("meta", ["", '<meta charset="utf-8">'])
def test_one_stray_byte_does_not_spoil_utf8(capture_html, meta):
    raw = f"<html>{meta}<p>{CHINESE}</p><p>Grüße</p><p>x".encode() + b"\xe9</p>"
    assert lines(capture_html(raw))[:2] == [CHINESE, "Grüße"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("It’s open", "utf-8"), (CHINESE, "gbk"), ("市は本日発表した。", "shift_jis")]
)
def test_half_a_character_does_not_spoil_a_declared_encoding(capture_html, text, encoding):
    raw = f'<meta charset="{encoding}"><p>{text}</p><p>x'.encode(encoding) + b"\xe9 </p>"
    assert lines(capture_html(raw))[0] == text
