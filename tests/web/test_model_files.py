import io

from msgspec.structs import replace
from support.trees import story, write
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from annotator.campaign import parsers, projects
from annotator.parsing.tree import Example, train
from annotator.store.models import TrainedParser


def model(relation):
    blocks = [replace(each, parent_relation=each.parent_relation and relation) for each in story()]
    return train([Example("elsewhere", blocks, None)]).to_bytes()


def upload(who, data, url="/projects/1/parser/upload"):
    boundary, body = encode_multipart({"files": FileStorage(io.BytesIO(data), "<b>.model")})
    kind = f"multipart/form-data; boundary={boundary}"
    return who.send("POST", url, data=body, content_type=kind, follow_redirects=True)


def test_an_uploaded_model_suggests_and_training_does_not_replace_it(person, webdp, workspace, tmp_path):
    webdp(
        "import", write(tmp_path / "a.tsv", story(subject="ferry")), "--as", "Ann", "--project", "My project"
    )
    screen = upload(person("Lee"), model("Literature")).text
    assert "Parser 1 is in use." in screen
    assert "&lt;b&gt;.model" in screen

    def suggested(page):
        blocks = person("Bo").send("GET", f"/api/projects/1/pages/{page}/work").json["blocks"]
        return {block.get("parent_relation") for block in blocks}

    assert "Literature" in suggested(2)
    assert "Literature" not in suggested(1), "it has learned this page, under another name"
    better = TrainedParser(page_ids=[], held_out=3, uas=90, las=90, bundled_las=50, rival_las=50)
    with workspace.write() as session:
        assert "stays in use" in parsers.keep(session, 1, parsers.Attempt(better, b"weights", True))
        assert projects.get(session, 1).parser_id == 1


def test_a_file_that_does_not_suit_the_project_is_refused(person, workspace):
    lee = person("Lee")
    assert "labels that the project lacks: Footnote" in upload(lee, model("Footnote")).text
    assert "not a parser model" in upload(lee, b"text").text
    with workspace.read() as session:
        assert not parsers.history(session, 1)


def test_the_api_takes_a_model_and_lists_it_without_scores(person):
    lee = person("Lee")
    assert upload(lee, model("Literature"), "/api/projects/1/parsers/upload").json == {"id": 1}
    (listed,) = lee.send("GET", "/api/projects/1/parsers").json["items"]
    assert (listed["file_name"], listed["las"], listed["is_in_use"]) == ("<b>.model", None, True)
