from annotator.store import blobs
from annotator.store.models import Asset, Page, TrainedParser


def test_a_snapshot_its_picture_and_a_parser_come_back_as_stored(script, workspace):
    scores = {"held_out": 1, "uas": 0, "las": 0, "bundled_las": 0, "rival_las": 0}
    with workspace.write() as session:
        session.get(Page, 1).html_key = blobs.put(session, b"<p>Tides")
        session.add(Asset(page_id=1, name="a.png", blob_key=blobs.put(session, b"picture")))
        key = blobs.put(session, b"weights")
        session.add(TrainedParser(id=1, project_id=1, weights_key=key, page_ids=[1], **scores))
    lee = script("Lee")
    assert lee("GET", "/pages/1/snapshot/") == b"<p>Tides"
    assert lee("GET", "/parsers/1/model") == b"weights"
    picture = lee.client.get("/api/projects/1/pages/1/snapshot/assets/a.png", headers=lee.headers)
    assert (picture.data, picture.mimetype) == (b"picture", "image/png")
    assert picture.headers["Content-Security-Policy"].startswith("sandbox")


def test_a_chinese_projects_file_has_a_usable_plain_name(script):
    lee = script("Lee")
    lee("PATCH", "", {"name": "新闻"})
    with lee.client.post("/api/projects/1/archive", headers=lee.headers) as sent:
        assert "filename=webdp-archive.zip; filename*=UTF-8''%E6" in sent.headers["Content-Disposition"]
