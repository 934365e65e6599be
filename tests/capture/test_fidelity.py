"""A snapshot is the page as its reader saw it."""

import time

import pytest
from support.snapshots import contents, lines, svg

ARTICLE = "".join(f"<p>Paragraph {n} tells how the harbour reopened after the storm.</p>" for n in range(5))


def style_of(snapshot, text):
    layout = snapshot.layout
    run = next(run for run in layout.runs if text in layout.stream[run.start : run.end])
    return layout.styles[layout.elements[run.element].style]


@pytest.mark.parametrize("hiding", ["visibility:hidden", "opacity:0", "display:none"])
def test_a_body_that_waits_for_a_script_gives_all_its_blocks(capture_html, capture_url, site, hiding):
    page = f'<h1>Title</h1><div id="body" style="{hiding}">{ARTICLE}</div>'
    script = "<script>setTimeout(() => body.removeAttribute('style'), 400)</script>"
    assert len(lines(capture_html(page))) == len(lines(capture_url(site.put("/", page + script)))) == 6


def test_it_waits_for_what_scripts_fetch_and_is_not_held_by_a_clock(capture_url, site):
    site.routes["/slow"] = lambda: time.sleep(0.6) or (200, {}, b"Fetched late")
    script = """setInterval(() => clock.textContent = "tick", 20);
    setTimeout(async () => out.textContent = await (await fetch("/slow")).text(), 500)"""
    assert lines(capture_url(site.put("/", f"<p id=clock></p><p id=out></p><script>{script}</script>"))) == [
        "tick",
        "Fetched late",
    ]


def test_a_page_that_moves_on_is_followed(capture_url, site):
    final = site.put("/final", "<p>Arrived</p>")
    site.put("/script", "<p>Wait</p><script>setTimeout(() => location = '/final', 200)</script>")
    site.put("/meta", '<meta http-equiv="refresh" content="0;url=/script"><p>Wait</p>')
    snapshot = capture_url(site.put("/", status=302, Location="/meta"))
    assert (lines(snapshot), snapshot.url) == (["Arrived"], final)


def test_a_saved_page_cannot_leave(capture_html):
    assert lines(capture_html("<script>location = 'http://example.test/'</script><p>Stayed</p>")) == [
        "Stayed"
    ]


def test_lazy_pictures_are_stored_and_failures_are_counted(capture_url, site):
    for colour in ("red", "green", "blue", "pink"):
        site.put(f"/{colour}.svg", svg(colour), "image/svg+xml")
    page = """<p><img data-src="/red.svg"></p><p><img srcset="/green.svg 1x"></p><p><img src="/gone.png"></p>
    <div style="height:6000px"></div><p><img loading="lazy" src="/blue.svg"></p><p>
    <img id="last" width=200 height=100></p>
    <script>new IntersectionObserver(([e]) => { if (e.isIntersecting)
      last.src = "/pink.svg" }).observe(last)</script>"""
    snapshot = capture_url(site.put("/", page))
    assert set(snapshot.assets.values()) == {
        svg(colour).encode() for colour in ("red", "green", "blue", "pink")
    }
    assert snapshot.missing_pictures == 1
    names = [content.text.removeprefix(site.origin) for content in contents(snapshot)]
    assert names == ["/red.svg", "/green.svg", "/gone.png", "/blue.svg", "/pink.svg"]


def test_styles_come_along_wherever_they_were(capture_url, site):
    site.put("/css/paper.svg", svg("ivory"), "image/svg+xml")
    site.put(
        "/css/more.css", ".b{font-size:31px;background:url(paper.svg)} .b::after{content:'→新'}", "text/css"
    )
    site.put(
        "/css/main.css",
        "@import 'more.css'; .a{font-size:30px} @media (max-width:500px){.a{font-size:9px}}",
        "text/css",
    )
    page = """<link rel=stylesheet href="http://other.test:1/x.css">
    <link rel=stylesheet href="/css/main.css"><style id=s></style>
    <link rel=stylesheet media=print href="data:text/css,.a{font-size:8px}">
    <p class=a>Linked</p><p class=b>Imported</p><p class=c>Inserted</p>
    <script>s.sheet.insertRule(".c{font-size:32px}")</script>"""
    snapshot = capture_url(site.put("/", page))
    assert [style_of(snapshot, text).size for text in ("Linked", "Imported", "Inserted")] == [30, 31, 32]
    assert list(snapshot.assets.values()) == [svg("ivory").encode()]
    assert "→新" in snapshot.html


def test_shadow_trees_and_frames_keep_their_text_and_look(capture_url, site):
    site.put("/frame", "<style>p{font-size:21px}</style><p>In a frame</p>")
    page = """<style>p{font-size:10px}</style><div><template shadowrootmode="open">
    <style>p{font-size:22px}</style>
    <p>In the shadow</p><slot></slot></template><p>Slotted</p></div><iframe src="/frame"></iframe>"""
    snapshot = capture_url(site.put("/", page))
    assert lines(snapshot) == ["In the shadow", "Slotted", "In a frame"]
    assert [style_of(snapshot, text).size for text in lines(snapshot)] == [22, 10, 21]


def test_nothing_covers_the_text_and_nothing_is_thrown_away(capture_html, new_tab):
    page = f"""<body style="overflow:hidden;height:100vh"><h1>Title</h1>{ARTICLE * 9}
    <div style="position:fixed;inset:0;background:#000a"></div>
    <div style="position:fixed;top:20px;left:0;width:900px;height:300px;background:#fff">
    We use cookies</div>"""
    snapshot, tab = capture_html(page), new_tab()
    assert lines(snapshot)[-1] == "We use cookies"
    tab.set_content(snapshot.html)
    on_top = """elements => elements.every(element => { element.scrollIntoView({block: "center"});
      const {x, y} = element.getBoundingClientRect(); return document.elementFromPoint(x + 5,
      y + 5) === element })"""
    assert tab.locator("h1, p").evaluate_all(on_top)


def test_capturing_a_snapshot_again_changes_nothing(capture_html):
    first = capture_html(
        f"<!doctype html><style>p{{color:red}}</style><h1>T</h1><img src=gone.png><pre>\n\nx</pre>{ARTICLE}"
    )
    second = capture_html(first.html)
    assert (second.html, second.layout.stream, second.missing_pictures) == (
        first.html,
        first.layout.stream,
        1,
    )


def test_text_that_waits_for_a_script_that_is_gone_is_shown(capture_html):
    assert len(lines(capture_html(f"<body><div id=app></div><noscript>{ARTICLE * 2}</noscript>"))) == 10
    assert len(lines(capture_html(f'<body>{ARTICLE}<div hidden id="S:1">{ARTICLE}</div>'))) == 10
