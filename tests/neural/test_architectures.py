import json
import random
from functools import cache
from itertools import cycle, islice

import pytest
from msgspec.structs import replace

from annotator.discourse.blocks import BY_HAND, Block, Origins, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.rules import check_complete, check_draft
from annotator.discourse.schema import WEBDP
from annotator.discourse.scores import tally
from annotator.parsing import neural
from annotator.parsing.tree import Parser
from annotator.pipeline.baselines import variants
from annotator.report.figures import figures

each_architecture = pytest.mark.parametrize("architecture", neural.ARCHITECTURES)


@pytest.fixture(scope="module")
def small(encoder):
    return neural.Settings(encoder=encoder, width=32, dropout=0, epochs=1, rate=0.015)


@pytest.fixture(scope="module")
def trained(samples, small):
    return cache(lambda name: neural.train(samples, replace(small, architecture=name, epochs=30)))


def parsed(parser, draft):
    """A valid and complete tree."""
    tree = parser.complete(draft, None)
    check_draft(tree, WEBDP)
    check_complete([replace(block, origins=BY_HAND) for block in tree])
    return tree


def edges(block):
    return block.parent, block.parent_relation, block.sibling, block.sibling_relation


@each_architecture
def test_it_learns_the_sample_pages(architecture, trained, samples):
    tallies = [tally(page.blocks, parsed(trained(architecture), unlabelled(page.blocks))) for page in samples]
    assert figures(tallies, len(samples)).overall.las > 75


@each_architecture
def test_one_block_and_a_long_page_get_a_tree(architecture, trained, samples):
    contents = [block.content for page in samples for block in page.blocks]
    for size in (1, 230):
        draft = [Block(at, content=each) for at, each in enumerate(islice(cycle(contents), size), 1)]
        assert len(parsed(trained(architecture), draft)) == size


@each_architecture
def test_fixed_decisions_are_kept(architecture, trained, samples):
    chance = random.Random(0)
    for page in samples:
        # On the texts in another order, the decisions are not what the parser would choose.
        others = chance.sample(page.blocks, len(page.blocks))
        gold = [
            replace(block, content=other.content) for block, other in zip(page.blocks, others, strict=True)
        ]
        fixed = set(chance.sample(range(len(gold)), 10))
        draft = [block if at in fixed else unlabelled([block])[0] for at, block in enumerate(gold)]
        tree = parsed(trained(architecture), draft)
        assert [edges(tree[at]) for at in fixed] == [edges(gold[at]) for at in fixed]


@each_architecture
def test_a_fixed_sibling_weighs_as_the_parent_that_it_implies(architecture, trained, samples):
    parser, chance = trained(architecture), random.Random(0)
    for page in samples:
        draft = unlabelled(page.blocks)
        guessed = parsed(parser, draft)
        near = chance.choice([block for block in guessed[:-1] if block.parent not in (0, guessed[-1].parent)])
        by_sibling = replace(draft[-1], sibling=near.id, origins=Origins(sibling="hand"))
        offered = parser.alternatives([*draft[:-1], by_sibling], None)[by_sibling.id]
        by_parent = replace(draft[-1], parent=near.parent, origins=Origins(parent="hand"))
        expected = parser.alternatives([*draft[:-1], by_parent], None)[by_parent.id]
        assert offered.parents == [(near.parent, 1.0)]
        assert offered.parent_relations == expected.parent_relations


def test_each_ablation_and_fine_tuning_gives_a_model_of_its_own(small, samples):
    draft, chances = unlabelled(samples[0].blocks), set()
    every = [*variants(small).values(), replace(small, fine_tune=True)]
    for settings in every:
        parser = neural.train(samples[:2], settings)
        assert parsed(Parser.from_bytes(parser.to_bytes()), draft) == parsed(parser, draft)
        chances.add(repr(parser.alternatives(draft, None)))
    assert len(chances) == len(every) == 11


def test_the_seed_decides_the_model(small, samples):
    first, again, other = (neural.train(samples[:1], replace(small, seed=n)).to_bytes() for n in (1, 1, 2))
    assert first == again != other


@each_architecture
def test_a_file_is_safetensors_and_parses_as_its_parser_did(architecture, trained, samples, tmp_path):
    from safetensors import safe_open

    parser, path, draft = trained(architecture), tmp_path / "model", unlabelled(samples[0].blocks)
    path.write_bytes(parser.to_bytes())
    with safe_open(path, "pt") as opened:
        (card,) = opened.metadata().values()
    assert json.loads(card)["settings"]["architecture"] == architecture
    loaded = Parser.from_bytes(path.read_bytes())
    assert parsed(loaded, draft) == parsed(parser, draft)
    assert loaded.has_seen(samples[0].blocks)


def test_damaged_and_foreign_files_are_refused(trained):
    import safetensors.torch
    import torch

    data = trained("node-based").to_bytes()
    for bad, message in (
        (data[:-100], "damaged"),
        (data[:40], "damaged"),
        (data[:-4] + b"\xff" * 4, "damaged"),
        (data.replace(b'width\\":32', b'width\\":64', 1), "damaged"),
        (safetensors.torch.save({"weights": torch.zeros(1)}), "not a parser model"),
    ):
        with pytest.raises(InputError, match=message):
            Parser.from_bytes(bad)
