"""Put-or-Skip (Cao et al., 2022): each block is offered the places on the tree's rightmost branch.

At each, a binary classifier says whether to put it there or skip. It sees the place's parent, and an LSTM's
summary of the children that the parent has so far.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from annotator.parsing.neural.pairs import PairClassifier
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.stage import Edges, FirstStage, Guess, relation_loss
from annotator.parsing.tree.lattice import pushed, stacks_along


class PutOrSkip(FirstStage):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__()
        width, self.summary_width = settings.width, settings.width // 4
        self.children_so_far = nn.LSTM(width, self.summary_width, batch_first=True)
        self.puts = PairClassifier(settings, 1, width + self.summary_width)
        self.relations = PairClassifier(settings, relations, width + self.summary_width)

    def loss(self, blocks: Tensor, gold: Edges) -> Tensor:
        parents = [0, *gold.ends.tolist()]
        families: dict[int, list[int]] = {}
        offers, taken = [], []
        for block, stack in stacks_along(parents):
            offers += [(block, place, families.get(place, [0])[-1]) for place in stack]
            taken.append(families.get(parents[block], [0])[-1])
            families.setdefault(parents[block], []).append(block)
        members = pad_sequence([torch.tensor(each) for each in families.values()], True).to(blocks.device)
        read = self.children_so_far(blocks[members])[0]
        summaries = blocks.new_zeros(len(blocks), self.summary_width).index_put(
            (members[members > 0],), read[members > 0]
        )
        at, place, last = torch.tensor(offers, device=blocks.device).T
        puts = self.puts(blocks[at], torch.cat([blocks[place], summaries[last]], -1))[:, 0]
        loss = binary_cross_entropy_with_logits(puts, (place == gold.ends[at - 1]).float(), reduction="sum")
        relations = self.relations(blocks[1:], torch.cat([blocks[gold.ends], summaries[taken]], -1))
        return loss + relation_loss(relations, gold)

    def decode(self, blocks: Tensor, parents: dict[int, int], relations: dict[int, int]) -> Guess:
        places = torch.cat([blocks, blocks.new_zeros(len(blocks), self.summary_width)], -1)
        memory: dict[int, tuple[Tensor, Tensor]] = {}
        stack: tuple[int, ...] = (0,)
        chosen, chances, scores = [], torch.zeros(len(blocks), len(blocks)), []
        for at in range(1, len(blocks)):
            # Each place is judged by itself, so the likeliest put wins, and one is always taken.
            chances[at, list(stack)] = self.puts.table(blocks[[at]], places[list(stack)])[0].softmax(-1)
            chosen.append(parent := parents.get(at, int(chances[at].argmax())))
            scores.append(self.relations(blocks[[at]], places[[parent]]))
            summary, memory[parent] = self.children_so_far(blocks[[at]], memory.get(parent))
            places[parent, blocks.shape[1] :] = summary[0]
            stack = pushed(stack, at, parent)
        return Guess(chosen, chances[1:], torch.cat(scores))
