import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from annotator.capture.saved import from_file
from annotator.discourse.blocks import content_of, kept, standalone
from annotator.discourse.layout import Layout
from annotator.discourse.rules import check_draft
from annotator.discourse.schema import WEBDP
from annotator.discourse.scores import match
from annotator.formats import webdocs
from annotator.parsing.cut import cut

SAMPLES = Path(__file__).parents[2] / "sample_pages"
PICTURE = "<svg width=400 height=300></svg>"
PROSE = "The ferry leaves at nine, and the crossing takes an hour when the sea is calm. Bring a warm coat."


def check_whole(blocks, layout):
    check_draft(blocks, WEBDP, layout)
    covered = "".join(layout.stream[start:end] for block in blocks for start, end in block.ranges)
    assert "".join(covered.split()) == "".join(layout.stream.split())
    assert [block.id for block in blocks] == list(range(1, len(blocks) + 1))
    assert all(block.content is None and block.parent is None for block in blocks)
    assert kept(blocks)


@pytest.fixture
def kept_texts(capture_html):
    def texts(html):
        layout = capture_html(f"<!doctype html><meta charset=utf-8>{html}").layout
        blocks = cut(layout)
        check_whole(blocks, layout)
        return [content_of(block, layout).text for block in kept(blocks)]

    return texts


@pytest.fixture(scope="module")
def samples(offline_browser):
    paths = sorted(SAMPLES.glob("pages/*.html"))
    return {path.stem: offline_browser.capture(from_file(path)).layout for path in paths}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Hello", ["Hello"]),
        ("<h1>Ferry</h1><p>It is late.</p><p>It is full.</p>", ["Ferry", "It is late.", "It is full."]),
        ("<ul><li>Eggs<li>Flour<li>Milk</ul>", ["Eggs", "Flour", "Milk"]),
        ("<p>In<b>line</b> <a href=/x>marks</a> do not <i>split</i>.</p>", ["Inline marks do not split."]),
        ("<p>It is late.<br>It is full.</p>", ["It is late.", "It is full."]),
        ("<p style='white-space:pre-wrap'>It is late.\n\nIt is full.</p>", ["It is late.", "It is full."]),
        ("<h1>渡轮</h1><p>九点开船。</p><p>请带外套。</p>", ["渡轮", "九点开船。", "请带外套。"]),
        (f"<p>The pier.{PICTURE}The boat.</p>", ["The pier.", "", "The boat."]),
        (PICTURE, [""]),
        ("<nav><a href=/>Home</a></nav>", ["Home"]),
        ("***", ["***"]),
        ("<p>1<p>2<p>3", ["1", "2", "3"]),
    ],
)
def test_a_tiny_page_keeps_everything(kept_texts, html, expected):
    assert kept_texts(html) == expected


@pytest.mark.parametrize("item", ["<li>{}", "<li><a href=/x>{}</a>"])
@pytest.mark.parametrize("name", ["Berth {}", "{}"])
def test_a_long_bare_list_keeps_everything(kept_texts, item, name):
    names = [name.format(number) for number in range(40)]
    assert kept_texts(f"<ul>{''.join(map(item.format, names))}</ul>") == names


def test_a_data_row_is_one_block(kept_texts):
    rows = "<tr><th>Port<th>Time<tr><td><p>North</p><td><p>9:00<br>11:00</p><tr><td>South<td>10:00"
    assert kept_texts(f"<table>{rows}</table>") == ["Port Time", "North 9:00 11:00", "South 10:00"]


def test_a_row_that_lays_out_the_page_is_not(kept_texts):
    assert kept_texts(f"<table><tr><td>{f'<p>{PROSE}' * 6}<td><p>{PROSE}</table>") == [PROSE] * 7


@pytest.mark.parametrize(
    "listing",
    [
        "<pre>if (late) {\n\n  wait();\n}</pre>",
        "<pre><div>if (late) {</div><div>  wait();</div><div>}</div></pre>",
        "<code>if (late) {<br>wait();<br>}</code>",
        "<div style='font-family:monospace;white-space:pre'>if (late) {\n  wait();\n}</div>",
    ],
)
def test_a_code_listing_is_one_block(kept_texts, listing):
    assert kept_texts(f"<p>{PROSE}</p>{listing}<p>{PROSE}</p>") == [PROSE, "if (late) { wait(); }", PROSE]


def test_a_list_of_names_in_code_is_no_listing(kept_texts):
    html = f"<p>{PROSE}</p><ul><li><code>wait</code><li><code>board</code></ul>"
    assert kept_texts(html) == [PROSE, "wait", "board"]


def test_a_number_merges_with_its_heading(kept_texts):
    html = f"<div style='display:flex'><div>01</div><h2>Fares</h2></div><p>{PROSE}</p>"
    assert kept_texts(html) == ["01 Fares", PROSE]


def test_an_ornament_is_left_out(kept_texts):
    assert kept_texts(f"<p>{PROSE}<p>◆ ◆ ◆<p>{PROSE}") == [PROSE, PROSE]


@pytest.mark.parametrize("links", [2, 20])
def test_furniture_is_left_out(kept_texts, links):
    menu = "".join(f"<li><a href=/{number}>Route {number}</a>" for number in range(links))
    html = f"""<nav><ul>{menu}</ul></nav>
        <article><h1>Ferry times</h1><p>{PROSE}<p>It is often full.</article>
        <footer><p>© Harbour Board. All rights reserved.</footer>"""
    assert kept_texts(html) == ["Ferry times", PROSE, "It is often full."]


def test_an_empty_page_has_no_blocks():
    assert cut(Layout("", [], [], [], 0, 0, "")) == []


def test_sample_pages_are_cut_nearly_as_labelled(samples):
    matched = blocks = 0
    for name, layout in samples.items():
        check_whole(found := cut(layout), layout)
        gold = webdocs.read(SAMPLES / "train" / f"{name}.tsv")
        matched += 2 * len(match(gold, standalone(found, layout)))
        blocks += len(gold) + len(kept(found))
    assert matched / blocks > 0.94


def test_threads_get_the_same_blocks(samples):
    layouts = list(samples.values()) * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cut, layouts)) == list(map(cut, layouts))


def test_importing_does_not_load_lightgbm():
    code = "import sys, annotator.parsing.cut; sys.exit('lightgbm' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
