"""What goes out of a project that people have worked in: exports, releases and archives."""

import io
import json
import zipfile

import pytest
from msgspec.structs import replace
from sqlalchemy import func, select, text, update
from support.folders import files_in
from support.trees import story, tree, write

from annotator.campaign import Workspace, labels, pages, people, projects
from annotator.campaign.exchange.archives import tables
from annotator.campaign.labelling import feedback, work
from annotator.discourse.blocks import Origins
from annotator.formats import webdocs
from annotator.store import blobs
from annotator.store.models import Base, Page, Project, Revision, TrainedParser, User

IN_IT = ("--project", "My project")
NAMES = ("Annika", "Bohdan")


def save(workspace, name, page_id, blocks, *, submit=True, assisted=False):
    with workspace.write() as session:
        author = people.named(session, name).id
        base = (mine := work.annotation_of(session, page_id, author)) and mine.current
        revision = Revision(based_on=base, token=str(base), blocks=blocks, tree=blocks if submit else None)
        work.save(session, page_id, author, revision, assisted=assisted)


@pytest.fixture
def campaign(app, workspace, webdp, tmp_path):
    """On "bridge", Bohdan agreed with Ann after feedback. He has a draft of Annika's "ferry"."""
    write(tmp_path / "test" / "ferry.tsv", tree(("Ferry",), ("Ring 138 1234 5678", 0, "Caption")))
    webdp("import", tmp_path / "test", "--as", "Annika", *IN_IT)
    with workspace.write() as session:
        projects.enrol(session, 1, "Bohdan")
        session.get_one(Project, 1).guideline = "Read twice."
        session.get_one(Page, 1).url = "https://example.org/a?id=1&utm_source=secret"
    save(workspace, "Bohdan", 1, story("List"), assisted=True)
    with workspace.write() as session:
        feedback.note(session, 1)
    save(workspace, "Bohdan", 1, [replace(block, note="secret") for block in story("Parallel&Contrast")])
    first, second = tree(("Ferry",), ("Unfinished", 0, "Caption"))
    save(workspace, "Bohdan", 2, [first, replace(second, origins=Origins(), note="secret")], submit=False)
    with workspace.read() as session:
        caption = session.get_one(Project, 1).schema.parent_relations[5]
    labels.change(workspace, 1, "Caption", replace(caption, name="Legend"))


def everything(workspace):
    with workspace.read() as session:
        return {name: session.execute(table.select()).all() for name, table in Base.metadata.tables.items()}


def assert_anonymous(files):
    for secret in ("secret", *NAMES):
        assert not [name for name, body in files.items() if secret in name or secret.encode() in body]


@pytest.mark.sqlite
@pytest.mark.parametrize("name", ["webdocs", "jsonl"])
def test_an_export_changes_nothing_and_goes_round_unchanged(campaign, workspace, webdp, tmp_path, name):
    before, elsewhere = everything(workspace), ("--data", tmp_path / "empty")
    webdp("export", tmp_path / "first", "--format", name, *IN_IT)
    assert everything(workspace) == before
    webdp("import", tmp_path / "first", "--as", "Cy", *elsewhere)
    assert "2 unchanged" in webdp("import", tmp_path / "first", "--as", "Cy", *elsewhere).stdout
    webdp("export", tmp_path / "second", "--format", name, *elsewhere)
    files = files_in(tmp_path / "first")
    assert files == files_in(tmp_path / "second")
    assert_anonymous(files)
    card = (files.get("DATACARD.md") or files["README.md"]).decode()
    for said in (
        "| train | 1 | 3 | 1 (100.0%) |",
        "| test | 1 | 2 | 0 (0.0%) |",
        "know these labels: Legend.",
    ):
        assert said in card
    assert b'"https://example.org/a?id=1"' in files["documents.jsonl"]


def test_drafts_go_out_only_when_asked_for_apart_and_without_suggestions(campaign, webdp, tmp_path):
    webdp("export", tmp_path / "out", *IN_IT)
    assert b"Unfinished" not in b"".join(files_in(tmp_path / "out").values())
    assert "2 documents and 1 draft" in webdp("export", tmp_path / "out", "--with-drafts", *IN_IT).stdout
    assert_anonymous(files_in(tmp_path / "out"))
    assert webdocs.read(tmp_path / "out/drafts/annotator-3/test/ferry.tsv")[1].parent_relation is None


def test_a_damaged_page_is_named_and_the_rest_go_out(campaign, workspace, webdp, tmp_path):
    with workspace.write() as session:
        session.execute(
            text("UPDATE revisions SET tree = :b, blocks = :b WHERE annotation_id = 2"), {"b": b"0"}
        )
    for name in ("webdocs", "jsonl", "archive"):
        assert (
            "damaged: ferry." in webdp("export", tmp_path / name, "--format", name, *IN_IT, status=1).stderr
        )
    assert {"train/bridge.tsv", "DAMAGED.txt"} <= set(files_in(tmp_path / "webdocs"))
    assert "damaged: ferry." in webdp("release", "create", "v1", *IN_IT, status=1).stderr


def test_a_release_holds_the_blind_overlap_and_never_changes(campaign, workspace, person, webdp, tmp_path):
    lee, first = person("Lee"), tmp_path / "first"
    lee.send("POST", "/projects/1/releases", data={"name": "v1/β"})
    packed = lee.send("GET", "/projects/1/releases/download?name=v1/β").data
    webdp("export", first, "--release", "v1/β", *IN_IT)
    files = files_in(first)
    assert_anonymous(files)
    assert (files["GUIDELINE.md"], "report/agreement.json" in files) == (b"Read twice.", True)
    scored = webdp("score", first / "overlap/annotator-1", first / "overlap/annotator-3", "--json")
    assert json.loads(scored.stdout)["overall"]["las"] == pytest.approx(500 / 6, abs=1e-3)
    assert b"| Overall | 100.0 | 83.3 |" in files["DATACARD.md"]

    save(workspace, "Bohdan", 1, story("Break"))
    with workspace.write() as session:
        session.execute(update(Page).values(split="dev", is_removed=Page.id == 2))
        session.execute(update(Project).filter_by(id=1).values(guideline="Changed"))
    assert "already a release" in webdp("release", "create", "V1/β", *IN_IT, status=1).stderr
    assert "People differ on 1 page" in webdp("release", "create", "v2", *IN_IT, status=1).stderr
    webdp("export", first, "--release", "v1/β", *IN_IT)
    assert files_in(first) == files
    assert lee.send("GET", "/projects/1/releases/download?name=v1/β").data == packed
    assert person("Sam").send("GET", "/projects/2/releases/download?name=v1/β").status_code == 400
    assert "/projects/1/pages/1/" in lee.send("GET", "/projects/1/releases").text
    lee.send("POST", "/projects/1/releases/delete", data={"name": "v1/β"})
    assert "no release yet" in webdp("release", "list", *IN_IT).stdout


def test_the_lead_is_shown_what_looks_like_personal_data(campaign, person, webdp):
    assert "ferry, block 1: phone: 138 1234 5678" in webdp("personal-data", *IN_IT).stdout
    assert "block=2" in person("Lee").send("GET", "/projects/1/personal-data").text


def test_every_table_and_every_id_is_archived_or_left_out_on_purpose():
    assert {table.name for table in tables.archived()} | tables.LEFT_OUT == set(Base.metadata.tables)
    for table in tables.archived():
        assert not {key.column.table.name for key in table.foreign_keys} & tables.LEFT_OUT
        for column in table.columns:
            if column.name.endswith(("_id", "_ids", "_by")) and not column.foreign_keys:
                assert column.name in tables.LOOSE_IDS[table.name]


@pytest.fixture
def archive(campaign, workspace, webdp, tmp_path):
    with workspace.write() as session:
        people.set_password(session, people.named(session, "Lee").id, "hash-of-a-password")
        scores = dict.fromkeys(("held_out", "uas", "las", "bundled_las", "rival_las"), 1)
        weights = blobs.put(session, b"weights")
        session.add(TrainedParser(id=7, project_id=1, weights_key=weights, page_ids=[2], **scores))
        session.get_one(Project, 1).parser_id = session.get_one(Page, 2).ranked_by = 7
        bohdan = people.named(session, "Bohdan").id
        for name, row in {
            "assignments": {"page_id": 2, "user_id": bohdan, "kind": "check", "position": 4},
            "handouts": {"page_id": 1, "user_id": bohdan},
            "skips": {"page_id": 2, "user_id": bohdan, "reason": "secret"},
            "batch_draws": {"project_id": 1, "batch": "First", "seed": 9},
            "standards": {"project_id": 1, "pass_mark": 72.5, "check_every": 8},
            "practice_pages": {"page_id": 1},
            "trainees": {"project_id": 1, "user_id": bohdan, "round": 2, "passed": "by lead"},
            "split_plans": {"project_id": 1, "train": 4, "dev": 1, "test": 1, "seed": 3}
            | dict.fromkeys(("keeps_sources", "keeps_duplicates"), True),
        }.items():
            session.execute(Base.metadata.tables[name].insert(), row)
    webdp("release", "create", "v1", *IN_IT)
    webdp("export", tmp_path / "all.zip", "--format", "archive", *IN_IT)
    return tmp_path / "all.zip"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.sqlite
def test_an_archive_moves_a_project_and_lets_nobody_in(archive, workspace, webdp, tmp_path):
    there, members = ("--data", tmp_path / "there"), members_of(archive)
    assert b"hash-of-a-password" not in b"".join(members.values())
    assert b"Sam" not in members["users.jsonl"]
    webdp("import", write(tmp_path / "x.tsv", story()), "--as", "Lee", *there)
    assert "“Lee” is called “Lee-2”" in webdp("import", archive, *there).stdout
    assert "already here" in webdp("import", archive, *there).stdout
    for options in (("--with-drafts", "--format", "jsonl"), ("--release", "v1")):
        webdp("export", tmp_path / "a", *options, *IN_IT)
        webdp("export", tmp_path / "b", *options, "--project", "My project-2", *there)
        assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
    webdp("export", tmp_path / "again.zip", "--format", "archive", "--project", "My project-2", *there)
    again = members_of(tmp_path / "again.zip")
    assert {name: body.count(b"\n") for name, body in again.items()} == {
        name: body.count(b"\n") for name, body in members.items()
    }
    assert json.loads(again["trainees.jsonl"])["passed"] == "by lead"
    assert again["revisions.jsonl"].count(b"secret") == members["revisions.jsonl"].count(b"secret") > 0
    with Workspace(tmp_path / "there") as other, other.read() as session:
        assert projects.role_of(session, 2, people.named(session, "Lee")) is None
        assert projects.role_of(session, 2, people.named(session, "Lee-2")) == "lead"
        assert session.scalar(select(func.count(User.password_hash))) == 0
        assigned = session.execute(Base.metadata.tables["assignments"].select()).one()
        assert assigned == (3, people.named(session, "Bohdan").id, "check", 4)
        parser, (ferry,) = session.scalars(select(TrainedParser)).one(), pages.with_name(session, 2, "ferry")
        assert (parser.page_ids, ferry.ranked_by, session.get_one(Project, 2).parser_id) == ([3], 1, 1)


def test_the_owner_uploads_an_archive_and_a_bad_one_leaves_nothing(archive, workspace, person):
    def upload(file="", old=b"", new=b""):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as changed:
            for name, body in members_of(archive).items():
                changed.writestr(name, body.replace(old, new) if name == file else body)
        packed.seek(0)
        return sam.send("POST", "/archives", data={"archive": (packed, "a.zip")})

    sam = person("Sam")
    assert upload().status_code == 403
    with workspace.write() as session:
        people.named(session, "Sam").is_owner = True
    before = everything(workspace)
    for file, old, new, said in (
        ("archive.json", b'"version":1', b'"version":2', "newer version"),
        ("users.jsonl", b'"name"', b'"is_owner":true,"name"', "newer version"),
        ("memberships.jsonl", b'"lead"', b'"king"', "of memberships.jsonl"),
        ("annotations.jsonl", b'"page_id":2', b'"page_id":99', "annotations.jsonl does not fit"),
        ("annotations.jsonl", b'"current":1', b'"current":9', "revisions.jsonl does not fit"),
        ("revisions.jsonl", b'"number":2', b'"number":1', "revisions.jsonl does not fit"),
        ("pages.jsonl", b'"name":"ferry"', b'"name":"../ferry"', "pages.jsonl does not fit"),
    ):
        assert said in upload(file, old, new).text
        assert everything(workspace) == before
    assert upload("pages.jsonl", b'"batch":"",', b"").location.endswith("/people")
