"""Import, agreement, export and score."""

import csv
import hashlib
import json

import lxml.html
import pytest
from support.folders import files_in
from support.trees import page_for, story, tree, write

from annotator.discourse.blocks import bare
from annotator.formats import webdocs
from annotator.resources import SAMPLE_PAGES


@pytest.fixture
def two_people(webdp, tmp_path):
    """Ann and Bo agree on "same", differ on "other", and only Ann did "alone"."""
    for name, blocks in (
        ("same", story()),
        ("other", story(subject="tunnel")),
        ("alone", story(subject="ferry")),
    ):
        write(tmp_path / "ann" / "dev" / f"{name}.tsv", blocks)
    write(tmp_path / "bo" / "same.tsv", story())
    write(tmp_path / "bo" / "other.txt", story("List", "tunnel"))
    webdp("import", tmp_path / "ann", "--as", "Ann")
    webdp("import", tmp_path / "bo", "--as", "Bo")


def test_agreement_and_score_give_the_same_figures(webdp, two_people, tmp_path):
    scored = webdp("score", tmp_path / "ann", tmp_path / "bo", "--json")
    figures = json.loads(scored.stdout)
    assert "lacks them: alone" in scored.stderr
    assert (figures["documents"], figures["coordinating"]) == (
        2,
        {"uas": 100, "las": pytest.approx(500 / 6, abs=1e-3)},
    )
    assert json.loads(webdp("agreement", "--json").stdout) == {**figures, "assisted_documents": 0}
    assert "Overall 100.0 91.7" in " ".join(webdp("agreement").stdout.split())


def test_with_no_shared_page_agreement_is_not_available(webdp, tmp_path):
    webdp("import", write(tmp_path / "a.tsv", story()), "--as", "Ann")
    assert "not available" in webdp("agreement").stdout
    assert json.loads(webdp("agreement", "--json").stdout)["overall"] == {"uas": None, "las": None}


def test_export_stops_at_a_dispute_until_the_lead_chooses(webdp, two_people, tmp_path):
    out = tmp_path / "out"
    assert "People differ on 1 page: other." in webdp("export", out, status=1).stderr
    assert files_in(out) == {}
    for options, names, relation in (
        (["--prefer", "bo"], {"same", "other", "alone"}, "List"),
        (["--of", "Ann"], {"same", "other", "alone"}, "Narration"),
        (["--of", "Bo"], {"same", "other"}, "List"),
    ):
        webdp("export", out, *options)
        assert {path.stem for path in (out / "dev").iterdir()} == names
        assert webdocs.read(out / "dev" / "other.tsv")[2].sibling_relation == relation
    assert "Left out, as people differ on them: other." in webdp("export", out, "--skip-disputed").stdout
    assert set(json.loads(files_in(out)["manifest.json"])["files"]) == set(files_in(out)) - {"manifest.json"}
    assert set(files_in(out / "dev")) == {"same.tsv", "alone.tsv"}


def test_export_never_overwrites_what_it_did_not_write(webdp, two_people, tmp_path):
    before = files_in(tmp_path / "ann")
    assert "choose an empty folder" in webdp("export", tmp_path / "ann", "--of", "Bo", status=1).stderr
    assert files_in(tmp_path / "ann") == before


def test_a_dataset_with_its_pages_goes_round_unchanged_and_its_xpaths_resolve(webdp, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    imported = webdp("import", SAMPLE_PAGES, "--as", "Ann", "--pages", SAMPLE_PAGES / "pages", "--offline")
    assert imported.stdout.splitlines()[1:] == ["Imported 7 documents."]
    webdp("export", first, "--with-pages")
    assert files_in(first / "train") == files_in(SAMPLE_PAGES / "train")
    webdp(
        "import", first, "--as", "Ann", "--pages", first / "pages", "--offline", "--data", tmp_path / "empty"
    )
    webdp("export", second, "--with-pages", "--data", tmp_path / "empty")
    assert files_in(first) == files_in(second)
    webdp("export", tmp_path / "lines", "--format", "jsonl")
    assert b'"left_out":true,"ranges":[[' in (tmp_path / "lines" / "train.jsonl").read_bytes()
    for number, more in enumerate([(), ("--pages", first / "pages", "--offline")]):
        elsewhere = "--data", tmp_path / f"empty-{number}"
        webdp("import", tmp_path / "lines", "--as", "Bo", *more, *elsewhere)
        webdp("export", second, "--format", "jsonl", *elsewhere)
        assert files_in(second) == files_in(tmp_path / "lines")
    for path in (first / "train").iterdir():
        page = lxml.html.parse(first / "pages" / f"{path.stem}.html")
        for content in (block.content for block in webdocs.read(path)):
            (element,) = page.xpath(content.xpath)
            assert (
                element.tag == "img"
                if content.picture
                else bare(content.text)[:2] in bare(element.text_content())
            )


def test_importing_again_adds_nothing_and_a_corrected_file_replaces_its_import(webdp, tmp_path):
    path = write(tmp_path / "a.tsv", story())
    webdp("import", path, "--as", "Ann")
    assert "0 documents; 1 unchanged" in webdp("import", path, "--as", "ann").stdout
    webdp("import", write(path, story("List")), "--as", "Ann")
    webdp("export", tmp_path / "out")
    assert files_in(tmp_path / "out" / "train") == {"a.tsv": path.read_bytes()}


def test_a_bad_document_is_named_and_the_rest_go_in(webdp, tmp_path):
    write(tmp_path / "in" / "good.tsv", story())
    write(tmp_path / "in" / "cycle.tsv", tree(("a", 1, "Caption"), ("b", 0, "Caption")))
    (tmp_path / "in" / "torn.tsv").write_bytes(webdocs.serialise(story())[:-150])
    errors = webdp("import", tmp_path / "in", "--as", "Ann", status=1).stderr.splitlines()
    assert len(errors) == 2
    assert "cycle.tsv: Block 0: a parent must be an earlier block" in errors[0]
    assert "torn.tsv: line 4: it has" in errors[1]
    webdp("export", tmp_path / "out")
    assert set(files_in(tmp_path / "out" / "train")) == {"good.tsv"}


def test_one_name_is_one_page_unless_its_split_differs(webdp, tmp_path):
    unrelated = tree(("Quite another matter altogether",))
    write(tmp_path / "in" / "train" / "1.tsv", story())
    write(tmp_path / "in" / "test" / "1.tsv", unrelated)
    webdp("import", tmp_path / "in", "--as", "Ann")
    stranger = write(tmp_path / "1.tsv", tree(("Nothing that was seen before",)))
    assert "has other text" in webdp("import", stranger, "--as", "Bo", status=1).stderr
    webdp("export", tmp_path / "out")
    assert files_in(tmp_path / "in").items() <= files_in(tmp_path / "out").items()


def test_documents_with_no_block_or_one_go_all_the_way(webdp, tmp_path):
    write(tmp_path / "in" / "none.tsv", [])
    write(tmp_path / "in" / "one.tsv", tree(("Alone",)))
    for name in ("Ann", "Bo"):
        webdp("import", tmp_path / "in", "--as", name)
    assert json.loads(webdp("agreement", "--json").stdout)["overall"]["las"] == 100
    webdp("export", tmp_path / "out")
    assert files_in(tmp_path / "out" / "train") == files_in(tmp_path / "in")
    for name in ("conllu", "markdown", "jsonl"):
        assert "Exported 2 documents" in webdp("export", tmp_path / "out", "--format", name).stdout
    assert "2 unchanged" in webdp("import", tmp_path / "out", "--as", "Ann").stdout


def test_blocks_that_are_not_on_their_page_are_named_and_kept(webdp, tmp_path):
    path = write(tmp_path / "a.tsv", story())
    assert (
        "imported without its page"
        in webdp("import", path, "--as", "Ann", "--pages", tmp_path, status=1).stderr
    )
    (tmp_path / "a.html").write_text(page_for(story()[:2]))
    result = webdp("import", path, "--as", "Ann", "--pages", tmp_path, "--offline")
    assert "1 block not found on the page: 2 “The bridge will be" in result.stdout
    webdp("export", tmp_path / "out", "--with-pages")
    assert (tmp_path / "out" / "train" / "a.tsv").read_bytes() == path.read_bytes()
    assert (tmp_path / "out" / "pages" / "a.html").exists()


def test_an_empty_file_does_not_replace_a_document_and_a_shorter_one_is_said_to(webdp, tmp_path):
    webdp("import", write(tmp_path / "a.tsv", story()), "--as", "Ann")
    assert "has other text" in webdp("import", write(tmp_path / "a.tsv", []), "--as", "Ann", status=1).stderr
    assert (
        "2 blocks replace the 3"
        in webdp("import", write(tmp_path / "a.tsv", story()[:2]), "--as", "Ann").stdout
    )


def test_documents_outside_the_splits_are_named(webdp, tmp_path):
    for name in ("train/1.tsv", "validation/2.tsv", "3.tsv"):
        write(tmp_path / "in" / name, story())
    (tmp_path / "in" / "README.txt").write_text("Notes")
    assert (
        "outside train, dev and test: 3.tsv, validation."
        in webdp("import", tmp_path / "in", "--as", "Ann").stdout
    )


def test_what_a_spreadsheet_saved_is_imported_or_named(webdp, tmp_path):
    folder = tmp_path / "in"
    text = write(folder / "a.tsv", story()).read_text()
    with (folder / "b.csv").open("w", newline="") as file:
        csv.writer(file).writerows(line.split("\t") for line in text.splitlines())
    for name, body in {"a.csv": text, "a.txt": text, "c.xlsx": "PK", "notes.csv": "who,when"}.items():
        (folder / name).write_text(body)
    said = webdp("import", folder, "--as", "Ann", status=1).output
    assert "until saved as .tsv: a.csv, c.xlsx." in said
    assert "a.txt: it has the same name as" in said
    webdp("export", tmp_path / "out")
    assert files_in(tmp_path / "out" / "train") == dict.fromkeys(("a.tsv", "b.tsv"), text.encode())
    assert "a workbook is not read" in webdp("import", folder / "c.xlsx", "--as", "Ann", status=1).output


def test_an_import_that_fails_wholly_makes_no_project(webdp, tmp_path):
    (tmp_path / "bad.tsv").write_bytes(
        webdocs.serialise(story(subject="橋橋橋橋")).replace("橋".encode(), b"\xe6", 1)
    )
    refusal = webdp("import", tmp_path / "bad.tsv", "--as", "Ann", "--project", "typo", status=1)
    assert "bad.tsv: line 2: it has a byte that is not UTF-8" in refusal.stderr
    assert "no project yet" in webdp("agreement", status=1).stderr


def test_two_pages_of_one_name_are_both_exported(webdp, tmp_path):
    for split, blocks in (("train", story()), ("dev", tree(("Quite another matter",)))):
        write(tmp_path / split / "1.tsv", blocks)
        (tmp_path / split / "1.html").write_text(page_for(blocks))
        webdp("import", tmp_path / split, "--as", "Ann", "--pages", tmp_path / split, "--offline")
    webdp("export", tmp_path / "out", "--with-pages")
    assert "bridge" in (tmp_path / "out" / "pages" / "1.train.html").read_text()
    assert "another matter" in (tmp_path / "out" / "pages" / "1.dev.html").read_text()


def test_an_export_with_no_card_is_replaced_and_files_beside_it_stay(webdp, two_people, tmp_path):
    old = write(tmp_path / "out" / "train" / "old.tsv", story())
    files = {"train/old.tsv": hashlib.sha256(old.read_bytes()).hexdigest()}
    (tmp_path / "out" / "manifest.json").write_text(
        json.dumps({"format": "webdocs", "version": 1, "files": files})
    )
    (tmp_path / "out" / "README.md").write_text("Mine")
    assert (
        "README.md is not as"
        in webdp("export", tmp_path / "out", "--of", "Bo", "--format", "jsonl", status=1).stderr
    )
    assert old.exists()
    webdp("export", tmp_path / "out", "--of", "Bo")
    assert (old.exists(), (tmp_path / "out" / "README.md").read_text()) == (False, "Mine")


def test_a_bad_line_of_json_is_named_and_the_rest_go_in(webdp, two_people, tmp_path):
    webdp("export", tmp_path / "out", "--of", "Ann", "--format", "jsonl")
    first, second, third = (tmp_path / "out" / "dev.jsonl").read_text().splitlines()
    lines = [first.replace('"alone"', '"../alone"'), "", second[:-9], third.replace("Narration", "Cause")]
    (tmp_path / "a.jsonl").write_text("\r\n".join(lines), "utf-8-sig")
    result = webdp("import", tmp_path / "a.jsonl", "--as", "Cy", status=1)
    assert "Imported 1 document; 2 failed" in result.stdout
    assert "a.jsonl: line 3: this is not a document" in result.stderr
    assert "a.jsonl: line 4: Block 2: “Cause” is not" in result.stderr
    webdp("export", tmp_path / "out", "--of", "Cy")
    assert set(files_in(tmp_path / "out" / "dev")) == {"-alone.tsv"}


def test_a_document_finds_its_page_in_another_split_unless_the_dataset_has_both(webdp, tmp_path):
    webdp("import", write(tmp_path / "first" / "train" / "a.tsv", story()).parents[1], "--as", "Ann")
    moved = write(tmp_path / "second" / "dev" / "a.tsv", story()).parents[1]
    assert "0 documents; 1 unchanged" in webdp("import", moved, "--as", "Ann").stdout
    write(moved / "train" / "a.tsv", story())
    assert "1 document; 1 unchanged" in webdp("import", moved, "--as", "Ann").stdout
