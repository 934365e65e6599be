import itertools
import random
from collections import Counter

import pytest
from sqlalchemy import select
from support.trees import tree

from annotator.campaign import adding, pages, projects
from annotator.campaign.labelling import suggestions
from annotator.campaign.overview import bulk
from annotator.campaign.splitting import split_review, splits
from annotator.campaign.splitting.splits import Plan
from annotator.capture import saved
from annotator.learning import minhash
from annotator.learning.dealing import DEV, TEST, Group, apportion, deal
from annotator.pipeline.gathering import Wishes
from annotator.store.models import Annotation, Page

SCRIPTS = ("abcdefghijklmnop  ", "абвгдежзиклмноп  ", [chr(0x4E00 + at) for at in range(500)])


def text(seed, letters=SCRIPTS[0], length=600):
    return "".join(random.Random(seed).choices(letters, k=length))


@pytest.fixture
def add(workspace):
    """Adds a page to project 1, as an import does, and returns its id."""
    with workspace.write() as session:
        projects.create(session, "Corpus")

    def add_page(session, name, source="", words=None, split=None):
        page = pages.create(session, 1, name, tree((words or text(f"{name}{split}"),)), None, split)
        page.source = source
        splits.place(session, 1, [page])
        return page.id

    return add_page


def drawn(workspace):
    with workspace.read() as session:
        return dict(session.execute(select(Page.name, Page.split)).all())


def test_the_papers_sizes_are_met_by_seed_and_stay_put_as_the_project_grows(workspace, add):
    with workspace.write() as session:
        for at in range(300):
            add(session, f"p{at}", f"site{int(at**0.7)}")
    assert set(drawn(workspace).values()) == {None}
    draws = []
    for seed in (1, 2, 1):
        splits.draw(workspace, 1, Plan(200, 50, 50, seed), again=True)
        draws.append(first := drawn(workspace))
        assert Counter(first.values()) == {"train": 200, "dev": 50, "test": 50}
        assert len({(int(at**0.7), first[f"p{at}"]) for at in range(300)}) == int(299**0.7) + 1
    assert draws[0] == draws[2] != draws[1]

    tested = next(at for at in range(300) if first[f"p{at}"] == "test")
    with workspace.write() as session:
        add(session, "kin", f"site{int(tested**0.7)}")
        add(session, "repost", "elsewhere", f"Follow us! {text(f'p{tested}None')} Reposted with thanks.")
        for at in range(58):
            add(session, f"new{at}")
    assert splits.draw(workspace, 1, Plan(1, 1, 1, seed=9)).pages == 0
    grown = drawn(workspace)
    assert grown.items() >= (first | {"kin": "test", "repost": "test"}).items()
    assert Counter(grown.values()) == {"train": 240, "dev": 60, "test": 60}


def test_no_other_deal_is_nearer():
    chance = random.Random(0)
    for _ in range(150):
        groups = [Group(chance.randint(1, 30), chance.random() < 0.3) for _ in range(chance.randint(1, 6))]
        wanted = apportion(sum(group.size for group in groups), [chance.random() for _ in range(3)])

        def miss(dealt, groups=groups, wanted=wanted):
            held = [sum(g.size for g, at in zip(groups, dealt, strict=True) if at == s) for s in range(3)]
            return sum(abs(size - want) for size, want in zip(held, wanted, strict=True))

        assert miss(deal(groups, wanted)) == min(map(miss, itertools.product(range(3), repeat=len(groups))))


def test_a_large_deal_is_exact_and_keeps_seen_groups_out_of_test():
    groups = [Group(1 + at % 7, at % 3 > 0) for at in range(7000)]
    sizes = Counter()
    for group, split in zip(groups, deal(groups, [18_000, 5000, 5000]), strict=True):
        sizes[split, group.is_seen and split == TEST] += group.size
    assert sizes[DEV, False] == sizes[TEST, False] == 5000


@pytest.mark.parametrize("letters", SCRIPTS)
def test_a_repost_is_a_near_duplicate_and_a_shared_footer_is_not(letters):
    article, footer = text(1, letters), text(2, letters, 120)
    edited = "".join("x" if at % 100 == 0 else letter for at, letter in enumerate(article))
    texts = [article + footer, text(3, letters) + footer, text(4, letters, 60) + edited.upper(), "a", "b"]
    assert minhash.alike([minhash.signature(each) for each in texts], range(5)) == {(0, 2)}


def test_assisted_pages_avoid_test_and_what_distorts_the_splits_is_named(workspace, add):
    with workspace.write() as session:
        ann = projects.enrol(session, 1, "Ann").id
        for at in range(20):
            page_id = add(session, f"p{at}", "big.example" if at < 14 else "")
            session.add(Annotation(page_id=page_id, author_id=ann, assisted=at < 18))
    splits.draw(workspace, 1, Plan(16, 2, 2))
    assert [name for name, split in drawn(workspace).items() if split == "test"] == ["p18", "p19"]
    splits.draw(workspace, 1, Plan(10, 0, 10), again=True)
    with workspace.read() as session:
        review = split_review.review(session, 1)
    assert review.sizes == {"train": 14, "dev": 0, "test": 6}
    assert review.dominant == [split_review.Dominant("big.example", "train", 14)]
    assert review.assisted == ["p14", "p15", "p16", "p17"]


def test_namesakes_keep_their_names_until_they_meet_in_one_split(workspace, add):
    with workspace.write() as session:
        both = [add(session, "1", split=split) for split in ("train", "test")]
        bulk.act(session, 1, both, bulk.Action("remove"))
        assert bulk.act(session, 1, both, bulk.Action("restore")).renamed == 0
        assert splits.move(session, 1, {1: "test", 2: "train"}).renamed == 0
        assert bulk.act(session, 1, both, bulk.Action("split", split="dev")).renamed == 1
    assert drawn(workspace) == {"1": "dev", "1-2": "dev"}


def test_a_captured_page_is_a_test_page_from_the_start(workspace, add, offline_browser, tmp_path):
    splits.draw(workspace, 1, Plan(0, 0, 1))
    (tmp_path / "new.html").write_text(f"<h1>News</h1><p>{text(0)}</p>")
    list(adding.add(workspace, 1, [saved.from_file(tmp_path / "new.html")], offline_browser, Wishes()))
    with workspace.read() as session:
        assert not suggestions.are_shown(projects.get(session, 1), pages.get(session, 1, 1))
