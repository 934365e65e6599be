"""DAMT (Fan et al., 2022): SSAGNN, helped by a transition-based parser that is learned as a second task.

The two encodings attend to each other. The pointer's links then reach the graph through a convolution
whose gates depend on each link's distance.
"""

import torch
from torch import Tensor, nn

from annotator.parsing.neural.pairs import PairClassifier, earlier_only
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.ssagnn import DISTANCE_CLASSES, Ssagnn, distance_class
from annotator.parsing.neural.stage import Reading


class Damt(Ssagnn):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__(settings, relations)
        width = settings.width
        self.transition = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.interaction = nn.ModuleList(nn.MultiheadAttention(width, 4, settings.dropout) for _ in range(2))
        self.decoder = nn.LSTM(width, width)
        self.pointer = PairClassifier(settings, 1)
        self.gates = nn.Embedding(DISTANCE_CLASSES, width)
        self.from_parent, self.from_children = nn.Linear(width, width), nn.Linear(width, width)
        self.drop = nn.Dropout(settings.dropout)

    def read(self, blocks: Tensor) -> Reading:
        nodes, edges = self.graph(blocks)
        both = nodes, self.transition(blocks)
        nodes, steps = (
            own + self.drop(attend(own, other, other, need_weights=False)[0])
            for attend, own, other in zip(self.interaction, both, both[::-1], strict=True)
        )
        pointed = earlier_only(self.pointer.table(steps + self.decoder(steps)[0], steps))
        nodes = nodes + self.drop(self._convolved(nodes, pointed.argmax(-1)))
        return self.classified(nodes, edges)._replace(side_links=pointed)

    def _convolved(self, nodes: Tensor, parents: Tensor) -> Tensor:
        own = torch.arange(1, len(nodes), device=nodes.device)
        gates = self.gates(distance_class(own - parents)).sigmoid()
        heard = torch.zeros_like(nodes).index_add(0, parents, gates * self.from_children(nodes[own]))
        heard = heard.index_add(0, own, gates * self.from_parent(nodes[parents]))
        return torch.relu(heard / (1 + parents.bincount(minlength=len(nodes)))[:, None])
