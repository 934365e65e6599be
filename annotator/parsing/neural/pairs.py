"""The classifier of pairs of blocks."""

import torch
from torch import Tensor, nn

from annotator.parsing.neural.settings import Settings


class PairClassifier(nn.Module):
    """Biaffine, or an MLP on the two vectors side by side. They are a block's and an earlier one's."""

    def __init__(self, settings: Settings, classes: int, other_width: int | None = None) -> None:
        super().__init__()
        self.is_biaffine, inner = settings.classifier == "biaffine", settings.width // 2
        self.own = nn.Linear(settings.width, inner)
        self.other = nn.Linear(other_width or settings.width, inner)
        if self.is_biaffine:
            self.weights = nn.Parameter(torch.zeros(inner + 1, classes, inner + 1))
        else:
            self.out = nn.Linear(inner, classes)

    def forward(self, blocks: Tensor, others: Tensor) -> Tensor:
        """Row by row: pairs by classes."""
        return self._scores("ai,icj,aj->ac", self.own(blocks), self.other(others))

    def table(self, blocks: Tensor, others: Tensor) -> Tensor:
        """Each block with each other, for a classifier of one class."""
        own, other = self.own(blocks), self.other(others)
        return self._scores("ai,icj,bj->abc", own if self.is_biaffine else own[:, None], other)[..., 0]

    def _scores(self, equation: str, own: Tensor, other: Tensor) -> Tensor:
        if not self.is_biaffine:
            scores: Tensor = self.out(torch.relu(own + other))
            return scores
        own, other = (nn.functional.pad(nn.functional.gelu(side), (0, 1), value=1) for side in (own, other))
        return torch.einsum(equation, own, self.weights, other)


def earlier_only(table: Tensor) -> Tensor:
    """Log-probabilities of each block's parent, from a square of scores whose first row is the root's."""
    later = torch.ones_like(table, dtype=torch.bool).triu()
    return table.masked_fill(later, -torch.inf)[1:].log_softmax(-1)
