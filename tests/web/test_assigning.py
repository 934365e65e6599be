import html
import json
import re
from collections import Counter
from itertools import combinations

import msgspec
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from sqlalchemy import select
from support.trees import story

from annotator.campaign import pages, people, projects
from annotator.campaign.labelling import feedback, submissions, work
from annotator.campaign.queues import assignments, dealing, planning, queue
from annotator.discourse.blocks import Origins, unlabelled
from annotator.store.models import Annotation, Assignment, Page, Revision, User

ANN, BO, LEE, CY = 1, 2, 3, 5
HOME = "/projects/1"


def add_pages(workspace, count, gold=None):
    with workspace.write() as session:
        names = (pages.free_name(session, 1, f"{count}-{n}") for n in range(count))
        ids = [pages.create(session, 1, name, unlabelled(story()), None).id for name in names]
        for page_id in ids if gold else ():
            revision = Revision(token="t", blocks=gold, tree=gold)
            work.save(session, page_id, LEE, revision, assisted=False, kind="gold")
    return ids


def api(page_id, call="work"):
    return f"/api{HOME}/pages/{page_id}/{call}"


def save(who, page_id, blocks=None, submit=True, base=None, **more):
    draft = {"base": base, "token": f"t{base}", "blocks": blocks or story(), "submit": submit, **more}
    return who.send("PUT", api(page_id), data=msgspec.json.encode(draft))


def post(who, path, **fields):
    return html.unescape(who.send("POST", f"{HOME}/{path}", data=fields, follow_redirects=True).text)


def next_of(who, query=""):
    found = re.search(r"/pages/(\d+)", who.send("GET", f"{HOME}/next{query}").location)
    return found and int(found[1])


def queues(workspace, kind="work"):
    with workspace.read() as session:
        rows = session.scalars(select(Assignment).filter_by(kind=kind).order_by(Assignment.position)).all()
    return {user: [row.page_id for row in rows if row.user_id == user] for user in (ANN, BO, CY)}


def overlap(workspace):
    with workspace.read() as session:
        return set(session.scalars(select(Page.id).filter_by(is_overlap=True)))


@pytest.fixture
def team(person, workspace):
    with workspace.write() as session:
        projects.enrol(session, 1, "Cy")
    return [person(name) for name in ("Lee", "Ann", "Bo", "Cy")]


def test_the_screen_shows_each_share_before_it_is_handed_out(team, workspace, serve, new_tab):
    add_pages(workspace, 10)
    with workspace.write() as session:
        token = people.new_link(session, session.get(User, LEE), signs_in=True)
    tab, origin = new_tab(), serve().origin
    tab.goto(f"{origin}/join/{token}")
    tab.goto(f"{origin}{HOME}/plan")
    tab.get_by_label("Ann").uncheck()
    tab.get_by_label("People on an overlap page").fill("3")
    expect(tab.locator("#draw")).to_contain_text("Choose at least 3 people")
    tab.get_by_label("People on an overlap page").fill("2")
    tab.get_by_label("Seed").fill("41")
    expect(tab.locator("#draw tbody tr")).to_have_text(["Bo62", "Cy62", "Different pages102"])
    tab.get_by_role("button", name="Assign pages").click()
    expect(tab.get_by_role("row", name="1 41 10 2")).to_be_visible()


def test_the_papers_campaign_gives_180_each_and_60_shared_whoever_finishes_first(team, workspace):
    add_pages(workspace, 300)
    with workspace.read() as session:
        plans = (planning.Plan([BO, CY], 20, seed=seed) for seed in (7, 7, 8))
        first, again, other = (list(planning.draw(session, 1, plan).holders.items()) for plan in plans)
    assert first == again != other
    post(team[0], "plan", people=[BO, CY], overlap=20, seed=7)
    done = {BO: [], CY: []}
    with workspace.write() as session:
        project = projects.get(session, 1)
        for user, order in done.items():
            while page_id := queue.next_page(session, project, user):
                order.append(page_id)
                session.add(Annotation(page_id=page_id, author_id=user, current=1, submitted=1))
    assert (len(done[BO]), len(done[CY]), len(overlap(workspace))) == (180, 180, 60)
    assert set(done[BO]) & set(done[CY]) == overlap(workspace) == set(done[BO][::3])
    assert done[BO][::3] == done[CY][::3] == [page for page, group in first if len(group) == 2]


@pytest.mark.parametrize(("size", "a_page"), [(3, 2), (4, 2), (7, 2), (5, 3), (3, 3)])
def test_loads_and_pairs_are_even(size, a_page):
    holders = dealing.deal(range(500), range(size), range(101), a_page, {}).values()
    loads = Counter(person for group in holders for person in group).values()
    pairs = Counter(pair for group in holders for pair in combinations(sorted(group), 2))
    assert Counter(len(set(group)) for group in holders) == {a_page: 101, 1: 399}
    assert max(loads) - min(loads) <= 1
    assert len(pairs) == size * (size - 1) // 2
    assert max(pairs.values()) - min(pairs.values()) <= a_page


def test_a_later_batch_moves_nothing_and_draws_no_overlap_from_assisted_pages(team, workspace):
    lee, _, bo, _ = team
    begun, *_ = add_pages(workspace, 4)
    save(bo, begun, submit=False)
    assert "of which overlap: 3" in post(lee, "plan", people=[BO, CY], overlap=100, batch="Pilot")
    before = queues(workspace)
    assert begun in set(before[BO]) - set(before[CY])
    assert [bo.send("GET", api(page)).json["assisted"] for page in before[CY]] == [False] * 3
    add_pages(workspace, 6)
    assert "6 pages are not assigned" in lee.send("GET", f"{HOME}/").text
    assert "Batch “2”" in post(lee, "plan", people=[BO, CY], overlap=2, unit="pages", size=4)
    for user in (BO, CY):
        assert queues(workspace)[user][:-3] == before[user]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"people": []}, "at least one person"),
        ({"people": [BO, 4]}, "only to members"),
        ({"overlap": "nan"}, "from 0 to 100"),
        ({"overlap": 9, "unit": "pages"}, "cannot exceed the 4 pages"),
        ({"overlap": 50, "people_a_page": 3}, "at least 3 people"),
        ({"seed": "x"}, "not a whole number"),
    ],
)
def test_a_bad_plan_is_refused(team, workspace, fields, cause):
    add_pages(workspace, 4)
    assert cause in post(team[0], "plan", **{"people": [BO, CY], **fields})
    assert not any(queues(workspace).values())


def test_with_no_plan_colleagues_are_sent_to_different_pages(team, workspace):
    lee, _, bo, cy = team
    add_pages(workspace, 2)
    assert [next_of(bo), next_of(cy), next_of(bo)] == [2, 3, 2]
    post(lee, "plan", people=[ANN])
    assert (save(bo, 2).status_code, save(bo, 3).status_code) == (200, 404)


def test_an_annotator_reaches_neither_a_colleagues_pages_nor_their_work(app, team, workspace):
    _, ann, bo, _ = team
    (hers,) = add_pages(workspace, 1)
    with workspace.write() as session:
        session.get(Page, hers).title = "Unshared"
        assignments.assign(session, 1, [1, hers], ANN)
        assignments.assign(session, 1, [1], BO)
    save(ann, hers, [replace(block, note="Secret") for block in story("Parallel&Contrast")])
    query = f"?author={ANN}&user={ANN}&after={hers}&submitted={hers}&q=bridge"
    for rule in app.url_map.iter_rules():
        for page_id in (1, hers) if "project_id" in rule.arguments and "GET" in rule.methods else ():
            url = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule.replace("<int:page_id>", str(page_id)))
            answer = bo.send("GET", re.sub(r"<[^>]*>", "1", url) + query)
            assert not re.search(r'\bAnn\b|Unshared|Secret|"sibling_relation":"Parallel', answer.text), url
            assert answer.status_code in (403, 404) or page_id == 1 or "page_id" not in rule.arguments, url


def test_reassigning_keeps_work_and_overlap_and_loses_no_save(team, workspace):
    lee, _, bo, _ = team
    add_pages(workspace, 10)
    post(lee, "plan", people=[BO, CY], overlap=20)
    before, shared = queues(workspace), overlap(workspace)
    done, skipped, opened, _ = (page for page in before[BO] if page not in shared)
    save(bo, done)
    bo.send("PUT", api(skipped, "skip"), json={"reason": "Not my language"})
    assert "handed on: 1" in post(lee, "plan/reassign", to=[CY], pages="skipped", **{"from": BO})
    assert "has them already: 2" in post(lee, "plan/reassign", to=[CY], **{"from": BO})
    assert save(bo, opened, submit=False).status_code == 200
    with workspace.write() as session:
        projects.dismiss(session, 1, session.get(User, BO))
    assert "2 unfinished pages are with people who have left" in lee.send("GET", f"{HOME}/").text
    post(lee, "plan/reassign", to=[ANN, CY], **{"from": BO})
    after = queues(workspace)
    assert (after[BO], set(after[ANN]), len(after[CY]), overlap(workspace)) == ([done], shared, 9, shared)
    with workspace.write() as session:
        assignments.unassign(session, 1, shared, ANN)
    assert not overlap(workspace)


def test_a_page_is_not_handed_back_to_someone_who_skipped_it(team, workspace):
    lee, _, bo, _ = team
    [page] = add_pages(workspace, 1)
    post(lee, "plan", people=[BO])
    bo.send("PUT", api(page, "skip"), json={"reason": "Not my language"})
    post(lee, "plan/reassign", to=[CY], **{"from": BO})
    post(lee, "plan/reassign", to=[ANN, BO], **{"from": CY})
    post(lee, "plan/reassign", to=[BO], **{"from": ANN})
    assert queues(workspace)[ANN] == [page]


def test_a_returned_page_comes_first_with_its_note(team, workspace):
    ann = team[1]
    add_pages(workspace, 2)
    post(team[0], "plan", people=[ANN, BO])
    with workspace.write() as session:
        feedback.give_back(session, 1, ANN, "<b>Look</b> again")
    assert next_of(ann) == 1
    assert "&lt;b&gt;Look" in ann.send("GET", f"{HOME}/").text


def test_practice_gives_feedback_and_holds_back_until_new_pages_are_passed(team, workspace):
    lee, _, bo, cy = team
    first, spare = add_pages(workspace, 2, gold=story("List"))
    post(lee, "practice", pages=[first], pass_mark=90)
    assert (next_of(bo), bo.send("GET", api(1)).status_code) == (None, 404)
    post(bo, "practice/round")
    assert bo.send("GET", api(first)).json["assisted"] is False
    assert bo.send("POST", api(first, "suggestions"), json={"blocks": []}).status_code == 422
    assert bo.send("GET", api(first, "ahead")).json["editor"] is None
    assert bo.send("GET", f"{HOME}/pages/{first}/feedback").status_code == 404
    save(bo, first)
    shown = bo.send("GET", f"{HOME}/next?after={first}&submitted", follow_redirects=True).text
    assert "You scored 83.3" in shown
    assert "Is another item of equal rank" in shown
    assert "cannot be taken back" in post(bo, f"pages/{first}/reopen")
    assert save(bo, first, story("List"), base=1).status_code == 200
    assert next_of(bo) is None
    post(bo, "practice/round")
    save(bo, spare, story("List"))
    assert next_of(bo) == 1
    assert "Passed with 100.0 in round 2" in lee.send("GET", f"{HOME}/practice").text
    post(lee, "practice/pass", user=CY)
    assert next_of(cy) == 1


def test_checks_come_at_intervals_look_like_work_and_count_nowhere_else(team, workspace, webdp):
    lee, _, bo, _ = team
    add_pages(workspace, 5)
    gold = add_pages(workspace, 3, gold=story("List"))
    post(lee, "practice/checks", every=3)
    post(lee, "plan", people=[BO])
    order, page_id = [], next_of(bo)
    while page_id:
        order.append(page_id)
        ahead = bo.send("GET", api(page_id, "ahead")).json["editor"]
        save(bo, page_id)
        assert bo.send("GET", f"{HOME}/pages/{page_id}/feedback").status_code == 404
        page_id = next_of(bo, f"?after={page_id}&submitted")
        assert f"/pages/{page_id}?" in ahead if page_id else ahead is None
    assert [at for at, page_id in enumerate(order, 1) if page_id in gold] == [3, 6]
    assert "submitted 7 of 7" in bo.send("GET", f"{HOME}/").text
    assert "83.3 on the latest 2 checks" in lee.send("GET", f"{HOME}/practice").text
    assert bo.send("POST", f"{HOME}/pages/{order[2]}/reopen").status_code == 302
    assert json.loads(webdp("agreement", "--json", "--project", "My project").stdout)["documents"] == 0
    with workspace.read() as session:
        assert [found.kind for found in submissions.of_page(session, session.get(Page, order[5]))] == ["gold"]


def test_time_is_added_once_and_changed_suggestions_are_counted(team, workspace):
    accepted = Origins(*["accepted"] * 5)
    blocks = [replace(block, origins=accepted) for block in story()[:2]] + story()[2:]
    for base, seconds in ((None, 20), (None, 20), (1, 5)):
        save(team[2], 1, blocks, submit=bool(base), base=base, seconds=seconds)
    with workspace.read() as session:
        mine = work.annotation_of(session, 1, BO)
    assert (mine.seconds, mine.suggested, mine.changed) == (25, 3, 1)


def test_once_adjudication_has_begun_what_is_scored_stays(team, workspace):
    with workspace.write() as session:
        work.save(session, 1, LEE, Revision(token="t", blocks=story()), assisted=False, kind="gold")
    assert "cannot be taken back" in post(team[1], "pages/1/reopen")
    save(team[1], 1, story("List"), base=1)
    with workspace.read() as session:
        hers = work.annotation_of(session, 1, ANN)
    assert (hers.blind, hers.submitted) == (1, 2)


def test_a_page_that_was_opened_before_it_went_to_a_colleague_can_still_be_saved(team, workspace):
    bo, (opened, other) = team[2], add_pages(workspace, 2)
    ticket = re.search(r"work(\?ticket=\w+)", bo.send("GET", f"{HOME}/pages/{opened}").text)[1]
    with workspace.write() as session:
        assignments.assign(session, 1, [opened, other], CY)
    draft = msgspec.json.encode({"base": None, "token": "t", "blocks": story()})
    assert [bo.send("PUT", api(page) + ticket, data=draft).status_code for page in (opened, other)] == [
        200,
        404,
    ]


def test_a_lead_who_has_read_the_disagreements_is_scored_as_before(team, workspace):
    lee = team[0]
    save(lee, 1, story("List"))
    lee.send("GET", f"{HOME}/agreement/disagreements")
    save(lee, 1, story("Parallel&Contrast"), base=1)
    assert round(lee.send("GET", f"{HOME}/agreement/download?format=json").json["overall"]["las"], 1) == 83.3
