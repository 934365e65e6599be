"""DeepSeq (Shi and Huang, 2019): blocks attach one by one, and each choice sees the tree so far.

A structured encoder runs a GRU down the path from the root to each block, over its blocks and relations.
"""

import torch
from torch import Tensor, nn

from annotator.parsing.neural.pairs import PairClassifier, earlier_only
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.stage import Edges, FirstStage, Guess, link_loss, relation_loss

_RELATION_WIDTH = 16


class DeepSeq(FirstStage):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__()
        width = settings.width
        self.relation_vectors = nn.Embedding(relations + 1, _RELATION_WIDTH)
        self.path = nn.GRUCell(width + _RELATION_WIDTH, width)
        self.links = PairClassifier(settings, 1, 2 * width)
        self.relations = PairClassifier(settings, relations, 2 * width)

    def loss(self, blocks: Tensor, gold: Edges) -> Tensor:
        depths = [0]
        for parent in gold.ends.tolist():
            depths.append(depths[parent] + 1)
        paths, levels = torch.zeros_like(blocks), torch.tensor(depths, device=blocks.device)
        for depth in range(1, max(depths) + 1):
            at = (levels == depth).nonzero()[:, 0]
            paths = paths.index_copy(
                0, at, self._extended(paths[gold.ends[at - 1]], blocks[at], gold.relations[at - 1])
            )
        placed = torch.cat([blocks, paths], -1)
        links = earlier_only(self.links.table(blocks, placed))
        return link_loss(links, gold) + relation_loss(self.relations(blocks[1:], placed[gold.ends]), gold)

    def decode(self, blocks: Tensor, parents: dict[int, int], relations: dict[int, int]) -> Guess:
        placed = torch.cat([blocks, torch.zeros_like(blocks)], -1)
        paths = placed[:, blocks.shape[1] :]
        chosen, chances, scores = [], torch.zeros(len(blocks), len(blocks)), []
        for at in range(1, len(blocks)):
            chances[at, :at] = self.links.table(blocks[[at]], placed[:at])[0].softmax(-1)
            chosen.append(parent := parents.get(at, int(chances[at].argmax())))
            scores.append(self.relations(blocks[[at]], placed[[parent]]))
            relation = relations.get(at, int(scores[-1].argmax())) if parent else -1
            paths[at] = self._extended(paths[[parent]], blocks[[at]], torch.tensor([relation]))[0]
        return Guess(chosen, chances[1:], torch.cat(scores))

    def _extended(self, paths: Tensor, blocks: Tensor, relations: Tensor) -> Tensor:
        longer: Tensor = self.path(torch.cat([blocks, self.relation_vectors(relations + 1)], -1), paths)
        return longer
