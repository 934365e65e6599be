"""NodeBased: a classifier over each pair of encoded blocks, and nothing else."""

from torch import Tensor

from annotator.parsing.neural.pairs import PairClassifier, earlier_only
from annotator.parsing.neural.settings import Settings
from annotator.parsing.neural.stage import AllAtOnce, Reading


class NodeBased(AllAtOnce):
    def __init__(self, settings: Settings, relations: int) -> None:
        super().__init__()
        self.links = PairClassifier(settings, 1)
        self.relations = PairClassifier(settings, relations)

    def read(self, blocks: Tensor) -> Reading:
        links = earlier_only(self.links.table(blocks, blocks))
        return Reading(links, lambda parents: self.relations(blocks[1:], blocks[parents]))
