import html
import re

import pytest
from playwright.sync_api import expect
from support.trees import story, tree

from annotator.campaign import pages, people, projects
from annotator.campaign.overview import progress
from annotator.store.models import Annotation, Assignment, Page, Skip

ANN, BO = 1, 2


@pytest.fixture
def corpus(app, workspace):
    """Beside page 1, which Ann submitted: pages 2 to 7, page 8 of another project, and work on some."""
    with workspace.write() as session:
        for title in ("Мост закрыт", "100% rye", "Draft", "Skipped", "Returned", "Check"):
            pages.create(session, 1, f"n{len(title)}{ord(title[0])}", tree((title,)), None)
        pages.create(session, 2, "foreign", story(), None)
        session.add_all(Assignment(page_id=at, user_id=BO) for at in range(1, 7))
        done = {"current": 1, "submitted": 1}
        session.add_all(
            [
                Annotation(page_id=3, author_id=BO, seconds=90, suggested=40, changed=10, **done),
                Annotation(page_id=4, author_id=BO, current=1, seconds=30),
                Annotation(page_id=5, author_id=BO, current=1),
                Skip(page_id=5, user_id=BO, reason="An advert"),
                Annotation(page_id=6, author_id=BO, current=1, return_note="Look again"),
                Assignment(page_id=7, user_id=BO, kind="check"),
                Annotation(page_id=7, author_id=BO, kind="check", seconds=999, **done),
                Annotation(page_id=7, author_id=3, kind="gold", **done),
            ]
        )
        pages.change(session, [2], split="test", batch="Week one", is_overlap=True)


def listed(who, url):
    found = re.findall(r'<a href="/projects/1/pages/(\d+)" dir', who.send("GET", url).text)
    return list(map(int, found))


def test_filters_and_sorts(corpus, person):
    lee = person("Lee")
    for query, wanted in {
        "text=ЗАКРЫТ мост": [2],
        "text=%25": [3],
        "text=.*": [],
        "state=not_started": [2, 7],
        "state=not_started&person=2": [1, 2],
        "state=submitted": [1, 3],
        "state=draft": [4],
        "state=skipped": [5],
        "state=returned": [6],
        "state=gold": [7],
        "state=unassigned": [7],
        "state=overlap&split=test&batch=Week one": [2],
        "person=1&split=none&screen=99": [1],
        "sort=time&descending=true": [3, 4, 7, 6, 5, 2, 1],
        "sort=title": [3, 7, 4, 6, 5, 1, 2],
    }.items():
        assert listed(lee, f"/projects/1/?{query}") == wanted, query
    for query in ("state=done", "person=99999999999", "text=%00", "text=" + "x" * 201):
        assert lee.send("GET", f"/projects/1/?{query}").status_code == 400, query


def test_nothing_that_an_annotator_asks_tells_of_colleagues_or_of_which_pages_are_measured(corpus, person):
    bo = person("Bo")
    everything = listed(bo, "/projects/1/")
    for query in (
        "person=1",
        "split=test",
        "batch=x",
        "state=gold",
        "state=overlap",
        "sort=split",
        "state=removed",
    ):
        assert listed(bo, f"/projects/1/?{query}") == everything, query
    assert listed(bo, "/projects/1/?state=submitted") == [3, 7]
    assert listed(bo, "/projects/1/?state=not_started") == [1, 2]
    assert listed(bo, "/projects/1/?sort=submissions")[-2:] == [3, 7]
    assert not re.search(r"\b(Ann|Week one|overlap|Gold|test)\b", bo.send("GET", "/projects/1/").text)


def test_a_lead_finds_the_notes_of_submissions_and_pages_that_two_have_submitted(person):
    bo, lee, work = person("Bo"), person("Lee"), "/api/projects/1/pages/1/work"
    blocks = person("Ann").send("GET", work).json["blocks"]
    blocks[0]["note"], blocks[1]["unsure"] = "Is this a title?", True

    def save(base, *, submit):
        draft = {"base": base, "token": str(base), "blocks": blocks, "submit": submit}
        assert bo.send("PUT", work, json=draft).status_code == 200
        return [listed(lee, f"/projects/1/?state={state}") for state in ("remarked", "overlap")]

    assert save(None, submit=False) == [[], []]
    assert save(1, submit=True) == [[1], [1]]
    assert listed(lee, f"/projects/1/?state=remarked&person={ANN}") == []
    [link] = re.findall(r'href="([^"]*)"[^>]*>2 notes<', lee.send("GET", "/projects/1/").text)
    assert "Is this a title?" in lee.send("GET", link).text
    assert "2 notes" not in person("Ann").send("GET", "/projects/1/").text
    blocks[0]["note"], blocks[1]["unsure"] = "", False
    assert save(2, submit=True) == [[], [1]]
    bo.send("POST", "/projects/1/pages/1/reopen")
    assert listed(lee, "/projects/1/?state=remarked") == [1]


def test_each_count_of_progress_leads_to_as_many_pages(corpus, person, workspace):
    lee = person("Lee")
    screen = lee.send("GET", "/projects/1/progress").text
    counts = re.findall(r'<a href="(/projects/1/[^"]*)">(\d+)</a>', screen)
    assert len(counts) == 11
    assert all(len(listed(lee, html.unescape(url))) == int(n) for url, n in counts)
    assert "25.0%" in screen
    with workspace.read() as session:
        ann, bo = progress.of_project(session, 1).people
    assert (ann.effort, bo.effort) == (progress.Effort(), progress.Effort(120, 90, 40, 10))


def test_bulk_actions_stay_within_the_filter_and_the_project(corpus, person, workspace):
    lee = person("Lee")

    def act(query="", **fields):
        return lee.send("POST", f"/projects/1/pages/change?{query}", data=fields, follow_redirects=True)

    assert "2 submissions" in act(kind="return", note="Captions", matching=7).text
    assert "Captions" in person("Ann").send("GET", "/projects/1/?state=returned").text
    assert "1 page is newly" in act(kind="assign", person=ANN, page=[2, 8, 10**30]).text
    act("state=returned", kind="unassign", matching=3)
    assert listed(lee, "/projects/1/?state=assigned") == [2, 4, 5]
    act(kind="batch", batch=" Week  two ", page=[1, 8])
    assert listed(lee, "/projects/1/?batch=Week two") == [1]
    for refused in ({"kind": "assign", "person": 4}, {"kind": "split"}, {"kind": "burn"}, {}):
        assert act(page=1, **refused).status_code == 400
    with workspace.write() as session:
        assert session.get(Page, 8).batch == ""
        projects.enrol(session, 1, "Judge", "adjudicator")
    screen = person("Judge").send("GET", "/projects/1/").text
    assert ("Ann<" in screen, 'type="checkbox"' in screen) == (True, False)


def test_ticking_a_range_or_all_that_match_and_undoing_a_removal(app, workspace, serve, new_tab):
    with workspace.write() as session:
        for at in range(119):
            pages.create(session, 1, f"p{at}", tree((f"Page {at}",)), None)
        token = people.new_link(session, people.named(session, "Lee"), signs_in=True)
    server, tab = serve(), new_tab()
    tab.goto(f"{server.origin}/join/{token}")
    tab.goto(f"{server.origin}/projects/1/")
    expect(tab.get_by_role("button", name="Apply")).to_be_disabled()

    def remove():
        tab.get_by_label("Action", exact=True).select_option("remove")
        tab.get_by_role("button", name="Apply").click()

    tab.get_by_label("Tick p1", exact=True).click()
    tab.get_by_label("Tick p4", exact=True).click(modifiers=["Shift"])
    remove()
    expect(tab.get_by_text("4 pages are removed")).to_be_visible()
    tab.get_by_label("Tick all").check()
    expect(tab.get_by_text("Ticked: 100")).to_be_visible()
    tab.get_by_label("All 116 that match").check()
    remove()
    tab.get_by_role("button", name="Undo").click()
    expect(tab.get_by_text("116 pages are restored")).to_be_visible()
    expect(tab.get_by_role("link", name="✓ Ann")).to_be_visible()
    tab.get_by_role("link", name="Removed pages (4)").click()
    tab.get_by_role("button", name="Restore").first.click()
    expect(tab.get_by_role("link", name="3 pages")).to_be_visible()
