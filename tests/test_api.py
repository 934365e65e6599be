import re
from pathlib import Path

import lxml.html
import pytest
from support.archives import article

import annotator
from annotator.formats import webdocs


def test_the_documented_example_runs_and_gives_a_tree(capsys):
    example = re.search(
        r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8"), re.S
    )
    scope = {}
    exec(example[1], scope)
    tree = scope["tree"]
    assert [(node.text, node.parent.to) for node in tree.children(tree[1])] == [
        ("Two eggs", 1),
        ("A cup of milk", 1),
    ]
    assert "[List] A cup of milk" in capsys.readouterr().out
    assert [lxml.html.fromstring(tree.html).xpath(node.xpath)[0].text for node in tree] == [
        node.text for node in tree
    ]
    assert len(webdocs.parse(tree.to_webdocs())) == len(tree) == 4
    assert tree[3].parent.ends[0][0] == 1
    assert 0.5 < sum(chance for _, chance in tree[3].sibling.relations) <= 1.001


def test_each_url_gives_a_tree_or_its_error_and_text_is_drawn_as_text(site):
    url = site.put("/a", article("&lt;b&gt;橋"))
    tree, error = annotator.parse_all([url, "no such file.html"])
    assert (tree.url, str(error)) == (url, "no such file.html: no such file or directory")
    assert lxml.html.fromstring(tree._repr_html_()).xpath("//bdi/text()")[0] == "The <b>橋 closes in May"
    with pytest.raises(annotator.InputError, match="cannot be fetched offline"):
        annotator.parse(url, offline=True)
