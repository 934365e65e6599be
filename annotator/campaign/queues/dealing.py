"""Dealing pages out by lot: who gets each page, and in what order. It knows no database."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import permutations

Holders = dict[int, list[int]]
"""The people for each page, in the order of their queues."""


def deal(
    pages: Sequence[int],
    people: Sequence[int],
    shared: Collection[int],
    people_a_page: int,
    starters: Mapping[int, Collection[int]],
) -> Holders:
    """Even loads and even pairs. A page stays with its starters, and a tie goes to the first of `people`."""
    holders = {page: list(starters.get(page, ())) for page in pages}
    load = Counter(person for group in holders.values() for person in group)
    in_overlap, together = Counter[int](), Counter[tuple[int, int]]()
    for page in sorted((page for page in pages if page in shared), key=lambda page: -len(holders[page])):
        group = holders[page]
        while len(group) < people_a_page:
            *_, person = min(
                (sum(together[person, other] for other in group), in_overlap[person], rank, person)
                for rank, person in enumerate(people)
                if person not in group
            )
            group.append(person)
            load[person] += 1
        in_overlap.update(group)
        together.update(permutations(group, 2))
    for group in holders.values():
        if not group:
            group.append(min(people, key=load.__getitem__))
            load[group[0]] += 1
    return _spread(holders)


def _spread(holders: Holders) -> Holders:
    """One order for all, in which the shared pages come at even intervals of each person's own."""
    piles = defaultdict(list)
    for page, group in holders.items():
        piles[group[0] if len(group) == 1 else None].append(page)
    places = (
        (at / len(pile), owner is not None, page)
        for owner, pile in piles.items()
        for at, page in enumerate(pile)
    )
    return {page: holders[page] for *_, page in sorted(places)}
