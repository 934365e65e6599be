"""Things that real sites do, each with the lines that a reader sees."""

import time

import pytest
from support.snapshots import lines, svg

from annotator.capture import limits
from annotator.discourse.blocks import content_of, kept
from annotator.discourse.errors import InputError
from annotator.parsing.cut import cut

CASES = {
    "a link set as a flex box": (
        '<p>See the <a style="display:inline-flex"><span>guide</span></a> for more.</p>',
        ["See the guide for more."],
    ),
    "a drop cap": (
        '<p><span style="float:left;font-size:3em">O</span>nce upon a time</p>',
        ["Once upon a time"],
    ),
    "line numbers": (
        '<pre><span class="lineno">1</span>a = 1\n<span style="user-select:none">2</span>b = 2</pre>',
        ["a = 1 b = 2"],
    ),
    "a closed popover": ("<p>Text<span popover>Hidden</span></p>", ["Text"]),
    "an accordion": (
        "<h3><button aria-expanded=false aria-controls=a>Why?</button></h3><p id=a hidden>So.</p>",
        ["Why?", "So."],
    ),
    "elements that a script defines": (
        "<style>:not(:defined){visibility:hidden}</style><x-a>Text</x-a>"
        "<script>customElements.define('x-a', class extends HTMLElement {})</script>",
        ["Text"],
    ),
    "a box that a script ticked": (
        "<style>p{display:none} :checked+p{display:block}</style><input type=radio name=t checked><p>One</p>"
        "<input type=radio name=t id=two><p>Two</p><script>two.checked = true</script>",
        ["Two"],
    ),
    "a rule that a script changed": (
        "<style>.a{color:red}</style><p class=a>Hidden</p><p>Text</p>"
        "<script>document.styleSheets[0].cssRules[0].style.display = 'none'</script>",
        ["Text"],
    ),
    "a poll": (
        "<p id=p>Loading</p><script data-from=a.json>"
        "let n = 0; setInterval(() => ++n > 6 && (p.innerText = 'Text'), 100)</script>",
        ["Text"],
    ),
    "a page that scrolls in a box": (
        '<div style="height:90vh;overflow:auto"><p style="height:3000px">Top</p><p id=p>…</p></div>'
        "<script>new IntersectionObserver(([e]) => e.isIntersecting && (p.innerText = 'End')).observe(p)"
        "</script>",
        ["Top", "End"],
    ),
    "fields with awkward names": (
        "<form><input name=attributes><input name=style><input id=childNodes><p>Text</p></form>",
        ["Text"],
    ),
    "a page that grows to the left": (
        '<body dir=rtl><div style="width:4000px"><p>يمين</p><p align=left>يسار</p></div>',
        ["يمين", "يسار"],
    ),
    "XHTML": (
        '<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>A<br/>B</p></body></html>',
        ["A", "B"],
    ),
    "a page that starts a download": (
        "<p>Text</p><script>onload = () => location = '/file'</script>",
        ["Text"],
    ),
    "a page that will not be left": (
        "<p>Text</p><script>onpagehide = () => { while (true); }</script>",
        ["Text"],
    ),
    "objects": (
        '<p><object data="/a.svg">No SVG</object></p><object data="/inner">No frame</object>',
        ["[picture]", "Inner"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_lines_are_those_that_a_reader_sees(capture_url, site, name):
    site.put("/file", "PK", "application/zip")
    site.put("/a.svg", svg("red"), "image/svg+xml")
    site.put("/inner", "<p>Inner</p>")
    page, expected = CASES[name]
    assert lines(capture_url(site.put("/", page))) == expected


def test_a_frame_from_another_origin_of_the_site_is_copied_in(capture_url, internet):
    internet.put("/frame", "<p>In a frame</p>")
    frames = "".join(
        f'<iframe src="http://{host}:{internet.port}/frame"></iframe>' for host in ("b.news.test", "ads.test")
    )
    assert lines(capture_url(internet.put("/", frames))) == ["In a frame", "[picture]"]


def test_pictures_in_an_image_set_and_in_a_shadow_tree_are_stored(capture_url, site):
    for colour in ("red", "blue"):
        site.put(f"/{colour}.svg", svg(colour), "image/svg+xml")
    page = """<style>p{background:image-set("red.svg" 1x)}</style><p>Text</p>
    <div><template shadowrootmode=open><img data-src=blue.svg></template></div>"""
    assert set(capture_url(site.put("/", page)).assets.values()) == {
        svg("red").encode(),
        svg("blue").encode(),
    }


@pytest.mark.parametrize("wrapping", ["{}", "<div><template shadowrootmode=open>{}</template></div>"])
def test_an_overlay_starts_as_left_out(capture_html, wrapping):
    story = [f"Paragraph {n} tells how the harbour reopened after the storm." for n in range(4)]
    wall = '<div style="position:fixed;inset:0;background:#fff">'
    wall += "<p>We and our partners would like your consent.</p></div>"
    layout = capture_html("".join(f"<p>{line}</p>" for line in story) + wrapping.format(wall)).layout
    assert [content_of(block, layout).text for block in kept(cut(layout))] == story
    assert layout.runs[-1].box[1] > layout.runs[-2].box[1]


def test_a_server_that_stalls_is_given_up(capture_url, site, monkeypatch):
    monkeypatch.setattr(limits, "LOAD_SECONDS", 2)
    site.linger = lambda: time.sleep(60)
    with pytest.raises(InputError, match="stopped sending"):
        capture_url(site.put("/", "<p>Text", Content_Length="9999"))
