"""What each architecture provides: the first stage, which finds parents and their relations."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, nll_loss


class Edges(NamedTuple):
    """An end and a relation's number for each block. The root is 0, the blocks count from 1."""

    ends: Tensor
    relations: Tensor
    """-1 where there is none."""


class Guess(NamedTuple):
    """A row for each block. Where a block's parent is fixed, `parents` has that one."""

    parents: list[int]
    parent_chances: Tensor
    relation_scores: Tensor


class FirstStage(nn.Module, ABC):
    """`blocks` is always the block encoder's output for one page."""

    @abstractmethod
    def loss(self, blocks: Tensor, gold: Edges) -> Tensor:
        """Summed over the blocks."""

    @abstractmethod
    def decode(self, blocks: Tensor, parents: dict[int, int], relations: dict[int, int]) -> Guess:
        """Around the fixed parents and relations."""


class Reading(NamedTuple):
    links: Tensor
    """Each block's log-probability of each parent."""
    relations: Callable[[Tensor], Tensor]
    """Each block's scores of the relations, given its parent."""
    side_links: Tensor | None = None
    """The links of an auxiliary task."""


class AllAtOnce(FirstStage):
    """For architectures that choose each parent without regard to the other choices."""

    @abstractmethod
    def read(self, blocks: Tensor) -> Reading: ...

    def loss(self, blocks: Tensor, gold: Edges) -> Tensor:
        links, relations, side_links = self.read(blocks)
        loss = link_loss(links, gold) + relation_loss(relations(gold.ends), gold)
        return loss if side_links is None else loss + link_loss(side_links, gold)

    def decode(self, blocks: Tensor, parents: dict[int, int], relations: dict[int, int]) -> Guess:
        reading = self.read(blocks)
        chosen = [parents.get(at, best) for at, best in enumerate(reading.links.argmax(-1).tolist(), 1)]
        return Guess(chosen, reading.links.exp(), reading.relations(torch.tensor(chosen)))


def link_loss(links: Tensor, gold: Edges) -> Tensor:
    return nll_loss(links, gold.ends, reduction="sum")


def relation_loss(scores: Tensor, gold: Edges) -> Tensor:
    return cross_entropy(scores, gold.relations, ignore_index=-1, reduction="sum")
