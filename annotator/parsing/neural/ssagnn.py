"""SSAGNN (Wang et al., 2021): a graph network over all pairs of blocks, whose edges have states too.

Attention between two blocks reads their edge, and a gate updates each edge from its two blocks.
"""

import torch
from torch import Tensor, nn

from annotator.parsing.neural.pairs import PairClassifier, earlier_only
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.stage import AllAtOnce, Reading

EDGE_WIDTH = 16
_LAYERS, _HEADS = 2, 4
_DISTANCES = torch.tensor([-32, -16, -8, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64])
DISTANCE_CLASSES = len(_DISTANCES) + 1


def distance_class(distances: Tensor) -> Tensor:
    return torch.bucketize(distances, _DISTANCES.to(distances.device))


class Ssagnn(AllAtOnce):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__()
        self.distances = nn.Embedding(DISTANCE_CLASSES, EDGE_WIDTH)
        self.layers = nn.ModuleList(_Layer(settings) for _ in range(_LAYERS))
        self.links = PairClassifier(settings, 1)
        self.relations = PairClassifier(settings, relations)
        self.edge_links = nn.Linear(EDGE_WIDTH, 1)
        self.edge_relations = nn.Linear(2 * EDGE_WIDTH, relations)

    def read(self, blocks: Tensor) -> Reading:
        return self.classified(*self.graph(blocks))

    def graph(self, nodes: Tensor) -> tuple[Tensor, Tensor]:
        """The states of the blocks, and of the edge from each to each. An edge starts as its distance."""
        places = torch.arange(len(nodes), device=nodes.device)
        edges = self.distances(distance_class(places[:, None] - places))
        for layer in self.layers:
            nodes, edges = layer(nodes, edges)
        return nodes, edges

    def classified(self, nodes: Tensor, edges: Tensor) -> Reading:
        def relations(parents: Tensor) -> Tensor:
            own = torch.arange(1, len(nodes), device=nodes.device)
            both_ways = torch.cat([edges[own, parents], edges[parents, own]], -1)
            scores: Tensor = self.relations(nodes[1:], nodes[parents]) + self.edge_relations(both_ways)
            return scores

        return Reading(
            earlier_only(self.links.table(nodes, nodes) + self.edge_links(edges)[..., 0]), relations
        )


class _Layer(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.attention = nn.Linear(width, 3 * width)
        self.edge_queries = nn.Linear(width, _HEADS * EDGE_WIDTH)
        self.out = nn.Sequential(nn.Linear(width + _HEADS * EDGE_WIDTH, width), nn.Dropout(settings.dropout))
        self.norm = nn.LayerNorm(width)
        self.ends = nn.Linear(width, 4 * EDGE_WIDTH)
        self.edge = nn.Linear(EDGE_WIDTH, 2 * EDGE_WIDTH)

    def forward(self, nodes: Tensor, edges: Tensor) -> tuple[Tensor, Tensor]:
        query, key, value = self.attention(nodes).view(len(nodes), 3, _HEADS, -1).unbind(1)
        by_edge = self.edge_queries(nodes).view(len(nodes), _HEADS, -1) @ edges.mT
        weights = ((torch.einsum("ihd,jhd->ihj", query, key) + by_edge) / query.shape[-1] ** 0.5).softmax(-1)
        heard = torch.cat([torch.einsum("ihj,jhd->ihd", weights, value), weights @ edges], -1)
        nodes = self.norm(nodes + self.out(heard.flatten(1)))
        start, end = self.ends(nodes).chunk(2, -1)
        gate, update = (self.edge(edges) + start[:, None] + end).chunk(2, -1)
        return nodes, torch.lerp(edges, update.tanh(), gate.sigmoid())
