"""The training loop of all five parsers. The second stage is learned jointly, on the gold siblings."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from annotator.discourse.blocks import Content, content_of, kept
from annotator.discourse.errors import InputError
from annotator.learning.encoder import Encoder, frozen
from annotator.parsing.neural.blocks import MOST_BLOCKS, paths_of, text_of
from annotator.parsing.neural.network import Card, Network
from annotator.parsing.neural.parser import NeuralParser
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.stage import Edges, relation_loss
from annotator.parsing.tree.decisions import decisions_of
from annotator.parsing.tree.relations import label_numbers
from annotator.parsing.tree.training import Example, marks_in, relation_names

_PAGES_A_STEP = 4
_ENCODER_RATE = 2e-5
_DECAY = 0.1
_WARM_UP = 0.1


class _Page(NamedTuple):
    texts: list[str]
    vectors: Tensor
    """Those of a frozen encoder."""
    paths: Tensor
    parents: Edges
    siblings: Edges


def train(
    examples: Sequence[Example], settings: Settings, offline: bool, tell: Callable[[str], None]
) -> NeuralParser:
    if not settings.text and (settings.xpath == "none" or settings.fine_tune):
        raise InputError("Without text, a parser needs an XPath encoder, and has no encoder to fine-tune.")
    examples = [example for example in examples if kept(example.blocks)]
    names = relation_names(examples)
    encoder = frozen(settings.encoder, offline) if settings.text else None
    about = (encoder.fingerprint, encoder.width) if encoder else ("", 0)
    card = Card(settings, *about, *names, [example.name for example in examples], marks_in(examples))
    tuned = deepcopy(encoder) if settings.fine_tune else None
    device = torch.device("cuda" if tuned and torch.cuda.is_available() else "cpu")
    pages = []
    for example in examples:
        pages.append(_page(example, card, None if tuned else encoder, device))
        tell(f"Encoding page {len(pages)} of {len(examples)}")
    torch.manual_seed(settings.seed)
    network = Network(card)
    _fit(network.to(device), tuned and tuned.to(device), pages, settings, tell)
    return NeuralParser(card, network.cpu().eval(), tuned.cpu().eval() if tuned else encoder)


def encode(examples: Sequence[Example], settings: Settings, offline: bool) -> None:
    encoder = frozen(settings.encoder, offline) if settings.text else None
    if encoder and not settings.fine_tune:
        for example in examples:
            if contents := _first_contents(example):
                encoder.kept_vectors(list(map(text_of, contents)))


def _first_contents(example: Example) -> list[Content]:
    """Only a page's first blocks are learned, as in the paper."""
    return [content_of(block, example.layout) for block in kept(example.blocks)[:MOST_BLOCKS]]


def _page(example: Example, card: Card, encoder: Encoder | None, device: torch.device) -> _Page:
    contents = _first_contents(example)
    tree = decisions_of(kept(example.blocks)[: len(contents)], suggestions_too=True)
    texts = list(map(text_of, contents))

    def edges(ends: dict[int, int], relations: dict[int, str], names: list[str]) -> Edges:
        numbers = label_numbers(relations, names, len(contents))
        return Edges(torch.tensor(list(ends.values()), device=device), torch.tensor(numbers, device=device))

    return _Page(
        texts,
        encoder.kept_vectors(texts) if encoder else torch.empty(len(texts), 0),
        paths_of(contents).to(device),
        edges(tree.parents, tree.parent_relations, card.parent_names),
        edges(tree.siblings, tree.sibling_relations, card.sibling_names),
    )


def _fit(
    network: Network,
    tuned: Encoder | None,
    pages: list[_Page],
    settings: Settings,
    tell: Callable[[str], None],
) -> None:
    groups: list[dict[str, Any]] = [{"params": list(network.parameters())}]
    groups += [{"params": list(tuned.train().parameters()), "lr": _ENCODER_RATE}] if tuned else []
    optimiser = torch.optim.AdamW(groups, settings.rate, weight_decay=_DECAY, fused=True)
    chance = random.Random(settings.seed)
    epochs = [_batches(pages, chance) for _ in range(settings.epochs)]
    steps = sum(map(len, epochs))
    schedule = get_linear_schedule_with_warmup(optimiser, round(_WARM_UP * steps), steps)
    for number, batches in enumerate(epochs, 1):
        total = 0.0
        for batch in batches:
            loss = _loss(network, tuned, batch, settings)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(
                [each for group in groups for each in group["params"]], 1, foreach=True
            )
            optimiser.step()
            schedule.step()
            total += loss.item() / len(batches)
        tell(f"Epoch {number} of {settings.epochs}: loss {total:.3f}")


def _batches(pages: list[_Page], chance: random.Random) -> list[list[_Page]]:
    """Pages of about one length go together, as a batch takes as long as its longest."""
    ordered = sorted(pages, key=lambda page: len(page.texts) * chance.uniform(0.7, 1.3))
    batches = [ordered[start : start + _PAGES_A_STEP] for start in range(0, len(ordered), _PAGES_A_STEP)]
    return chance.sample(batches, len(batches))


def _loss(network: Network, tuned: Encoder | None, batch: list[_Page], settings: Settings) -> Tensor:
    encoded = network.blocks([(tuned(page.texts) if tuned else page.vectors, page.paths) for page in batch])
    losses = []
    for page, blocks in zip(batch, encoded, strict=True):
        losses.append(network.parents.loss(blocks, page.parents))
        if settings.sibling_loss:
            losses.append(
                relation_loss(network.siblings(blocks[1:], blocks[page.siblings.ends]), page.siblings)
            )
    return torch.stack(losses).sum() / sum(len(page.texts) for page in batch)
