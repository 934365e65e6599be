import pytest
from msgspec.structs import replace

from annotator.capture import saved
from annotator.discourse.blocks import Block, Content, bare, content_of, kept
from annotator.discourse.rules import check_draft
from annotator.discourse.schema import WEBDP
from annotator.formats import webdocs
from annotator.parsing.anchors import anchor
from annotator.resources import SAMPLE_PAGES

PAGE = """<nav>Home <b>Pricing</b></nav><div><p>01</p><p>***</p><h2>Pricing</h2></div>
<p>One<br>Two<br>One</p><p style="text-transform:uppercase">Small <i>print</i></p>"""


def found(layout, *contents):
    blocks = anchor([Block(n, content=Content(*content)) for n, content in enumerate(contents, 1)], layout)
    check_draft(blocks, WEBDP, layout)
    assert sorted(bare("".join(layout.stream[a:b] for block in blocks for a, b in block.ranges))) == sorted(
        bare(layout.stream)
    )
    return [[(start, layout.stream[start:end]) for start, end in block.ranges] for block in kept(blocks)]


@pytest.fixture(scope="module")
def layout(capture_html):
    return capture_html(PAGE).layout


def test_the_xpath_chooses_among_equal_texts(layout):
    assert found(layout, ("Pricing", "/html/body/div/h2")) == [[(layout.stream.rindex("Pricing"), "Pricing")]]


def test_lines_that_share_an_element_are_found_in_order(layout):
    ones = found(layout, *[(text, "/html/body/p[1]") for text in ("One", "Two", "One")])
    assert [ranges[0][0] - ones[0][0][0] for ranges in ones] == [0, 4, 8]


def test_a_block_merged_across_an_ornament_has_two_ranges(layout):
    assert [text for _, text in found(layout, ("01 Pricing", "/html/body/div/p[1]"))[0]] == ["01", "Pricing"]


def test_a_wrong_xpath_does_not_count_and_the_text_is_looked_for(layout):
    assert [text for _, text in found(layout, ("SMALLPRINT", "/html/body/nav"))[0]] == ["Small print"]


def test_a_block_that_is_not_there_is_kept_with_no_ranges(layout):
    assert found(layout, ("Elsewhere", "/html/body/p[1]")) == [[]]


@pytest.mark.parametrize("path", sorted(SAMPLE_PAGES.glob("train/*.tsv")), ids=lambda path: path.stem)
def test_every_sample_block_is_found_with_its_text_and_xpath(offline_browser, path):
    layout = offline_browser.capture(saved.from_file(SAMPLE_PAGES / "pages" / f"{path.stem}.html")).layout
    for block in kept(anchor(webdocs.read(path), layout)):
        derived = content_of(replace(block, content=None), layout)
        assert bare(derived.text) == bare(block.content.text)
        assert block.content.xpath.startswith(derived.xpath)
