"""The formats other than WebDocs, addresses, and personal data."""

import json

import conllu
import lxml.html
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from support.trees import story, tree

from annotator.discourse.blocks import Block, Content, Origins
from annotator.formats import conllu as conll
from annotator.formats import hub, jsonl, links, markdown
from annotator.formats.documents import About, Document
from annotator.formats.personal import found_in

AWKWARD = [
    "<script>alert(1)</script> &amp; <b>",
    "![x](https://example.org/a.png) [y](z) www.example.org a@example.org",
    "# 1. *a* _b_ `c` ~~d~~ | e \\ $f$",
    "- two  spaces\tand\na line\u2028break",
]
DOCUMENT = Document(
    About("a", "train", "*Title* <i>"),
    tree(
        (AWKWARD[0],),
        (AWKWARD[1], 0, "Own label|x=y"),
        (AWKWARD[2], 1, "Caption"),
        (AWKWARD[3], 0, "Caption", 1, "Parallel&Contrast"),
    ),
)
WORDS = [" ".join(text.split()) for text in AWKWARD]


def test_the_conllu_package_reads_the_tree():
    empty, sentence = conllu.parse(
        (conll.serialise(Document(About("none"), [])) + conll.serialise(DOCUMENT)).decode()
    )
    assert (len(empty), sentence.metadata["sent_id"]) == (0, "a")
    assert [token["form"] for token in sentence] == WORDS
    assert [child.token["id"] for child in sentence.to_tree().children] == [2, 4]
    assert sentence[1]["deprel"] == "Own%20label%7Cx%3Dy"
    assert sentence[3]["misc"] == {
        "Sibling": "2",
        "SiblingRelation": "Parallel&Contrast",
        "XPath": "/html[1]/body[1]/p[4]",
    }


def test_in_an_outline_text_stays_text():
    page = lxml.html.fromstring(MarkdownIt("js-default").render(markdown.serialise(DOCUMENT).decode()))
    assert {element.tag for element in page.iterdescendants()} == {"h1", "ul", "li", "strong", "em"}
    assert page.findtext("h1") == "*Title* <i>"
    assert [number.tail.strip() for number in page.iter("strong")] == WORDS
    assert [len(item.xpath("ancestor::li")) for item in page.iter("li")] == [0, 1, 2, 1]


def test_json_lines_lose_nothing_but_notes_and_always_fit_the_declared_types():
    first, *rest = story()
    rich = replace(
        first, ranges=((0, 3), (5, 9)), origins=Origins("bulk", "accepted"), extras={"htmltag": "h1"}
    )
    blocks = [rich, *rest, Block(9, ((20, 21),), Content("", "/html[1]", True), left_out=True)]
    noted = [replace(block, note="secret", unsure=True) for block in blocks]
    line = jsonl.serialise(Document(About("a\u2028"), noted))
    assert jsonl.parse(line) == Document(About("a\u2028"), blocks)
    assert len(line.decode().splitlines()) == 1

    def fits(value, feature):
        if "dtype" in feature:
            return type(value) is {"string": str, "int64": int, "bool": bool}[feature["dtype"]]
        if fields := feature.get("struct"):
            return list(value) == [f["name"] for f in fields] and all(
                fits(value[f["name"]], f) for f in fields
            )
        item = feature["list"]
        return all(
            fits(each, {str: {"dtype": item}, list: {"struct": item}}.get(type(item), item)) for each in value
        )

    declared = json.loads(hub.front_matter(["train"]).splitlines()[2].partition(": ")[2])["features"]
    assert fits(json.loads(line), {"struct": declared})


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ("https://me:pw@a.org/p?id=3&utm_source=x&fbclid=y#top", "https://a.org/p?id=3#top"),
        ("https://a.org/p;jsessionid=1?gclid=2#/route?utm_medium=3&page=4", "https://a.org/p#/route?page=4"),
        ("https://a.org/?key=page&scene=2&q=a+b%20c&empty", None),
        (
            "https://mp.weixin.qq.com/s?__biz=MzA==&mid=1&idx=2&sn=f&chksm=c&scene=21&key=k&uin=u&sharer_shareid=s#rd",
            "https://mp.weixin.qq.com/s?__biz=MzA==&mid=1&idx=2&sn=f#rd",
        ),
        (
            "https://b.org/share?u=https%3A%2F%2Fa.org%2F%3Fpass_ticket%3D1",
            "https://b.org/share?u=https%3A%2F%2Fa.org%2F",
        ),
    ],
)
def test_an_address_keeps_only_what_names_its_page(given, clean):
    assert links.cleaned(given) == (clean or given)


@pytest.mark.parametrize("ampersand", ["&#38;", "&amp;", "&"])
@pytest.mark.parametrize(
    "attribute", ['href="https://{}"', 'href="//{}"', 'data-card="[&#34;https://{}&#34;,&#34;b&#34;]"']
)
def test_a_saved_page_loses_tokens_from_its_tags_and_keeps_its_text(ampersand, attribute):
    page = f'<a title="a > b" {attribute}>https://a.org/?utm_id=1</a>'
    given = page.format("a.org/?a=1&utm_id=1&copy=2".replace("&", ampersand))
    assert links.cleaned_page(given.encode()) == page.format("a.org/?a=1&#38;copy=2").encode()


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Write to ann.lee@example.org, or ann [at] example.org.", ["email", "email"]),
        ("投稿请发tougao@example.cn或致电13812345678", ["email", "phone"]),
        ("Call (212) 555-0147 or +44 20 7946 0958; 电话：０１０－１２３４５６７８", ["phone"] * 3),
        ("身份证号11010519491231002X，SSN 078-05-1120", ["id", "id"]),
        ("卡号4111 1111 1111 1111，订单4111 1111 1111 1112", ["card"]),
        ("微信号：ann_lee88，QQ 123456，follow @annlee", ["handle"] * 3),
        ("See https://a.org/?token=1 and https://a.org/13812345678", ["link"]),
        ("On 2024-03-15, 1,200,000 people (3.14159265358979) used WeChat daily. ISBN 9780306406157", []),
    ],
)
def test_what_looks_like_personal_data(text, kinds):
    assert [kind for kind, _ in found_in(text)] == kinds
