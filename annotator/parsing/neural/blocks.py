"""The block encoder that all five parsers share: text and XPath, then the page around them."""

from collections.abc import Sequence
from zlib import crc32

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from annotator.discourse import xpaths
from annotator.discourse.blocks import Content
from annotator.parsing.neural.settings import Settings

MOST_BLOCKS = 200
"""How many a network sees at once, as in the paper."""
_STEPS, _TAGS, _PLACES, _STEP_WIDTH = 16, 512, 64, 16


def text_of(content: Content) -> str:
    return "[image]" if content.picture else content.text


def paths_of(contents: Sequence[Content]) -> Tensor:
    """Blocks by steps by (tag, place): the last steps of each XPath, with zeros before a short one."""
    rows = []
    for content in contents:
        steps = xpaths.split(content.xpath)[-_STEPS:]
        numbers = [(1 + crc32(tag.encode()) % (_TAGS - 1), min(place, _PLACES - 1)) for tag, place in steps]
        rows.append([(0, 0)] * (_STEPS - len(steps)) + numbers)
    return torch.tensor(rows)


class BlockEncoder(nn.Module):
    def __init__(self, settings: Settings, text_width: int) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.drop = nn.Dropout(settings.dropout)
        if settings.text:
            self.text = nn.Sequential(nn.LayerNorm(text_width), self.drop, nn.Linear(text_width, width))
        if settings.xpath != "none":
            self.xpath = XPathEncoder(settings)
        self.join = nn.Linear(2 * width, width) if settings.join == "concatenate" else nn.Linear(2, 1)
        self.root = nn.Parameter(torch.zeros(1, width))
        self.context = _CONTEXTS[settings.context](settings)

    def forward(self, pages: Sequence[tuple[Tensor, Tensor]]) -> list[Tensor]:
        """From each page's text vectors and paths: a row for the dummy root, then one for each block."""
        texts, paths = (torch.cat(part) for part in zip(*pages, strict=True))
        parts = [self.text(texts)] if self.settings.text else []
        parts += [self.xpath(paths)] if self.settings.xpath != "none" else []
        if len(parts) == 1:
            blocks = parts[0]
        elif self.settings.join == "concatenate":
            blocks = self.join(torch.cat(parts, -1))
        else:
            blocks = self.join(torch.stack(parts, -1))[..., 0]
        blocks = self.drop(nn.functional.gelu(blocks))
        rooted = [torch.cat([self.root, page]) for page in blocks.split([len(paths) for _, paths in pages])]
        return [self.drop(page) for page in self.context(rooted)]


class XPathEncoder(nn.Module):
    """An LSTM over the steps, or a feed-forward network over all of them side by side."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.tags = nn.Embedding(_TAGS, _STEP_WIDTH, padding_idx=0)
        self.places = nn.Embedding(_PLACES, _STEP_WIDTH, padding_idx=0)
        for table in (self.tags, self.places):
            nn.init.normal_(table.weight[1:], std=0.1)
        self.rnn = (
            nn.LSTM(_STEP_WIDTH, 4 * _STEP_WIDTH, batch_first=True) if settings.xpath == "rnn" else None
        )
        inner = (
            nn.Identity()
            if self.rnn
            else nn.Sequential(nn.Linear(_STEPS * _STEP_WIDTH, 4 * _STEP_WIDTH), nn.ReLU())
        )
        self.out = nn.Sequential(
            inner, nn.Linear(4 * _STEP_WIDTH, settings.width), nn.LayerNorm(settings.width)
        )

    def forward(self, paths: Tensor) -> Tensor:
        steps = self.tags(paths[..., 0]) + self.places(paths[..., 1])
        encoded: Tensor = self.out(self.rnn(steps)[0][:, -1] if self.rnn else steps.flatten(1))
        return encoded


class _Recurrent(nn.Module):
    """A GRU each way. Padding is quicker than PyTorch's packed sequences, which copy at every step."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.forth, self.back = (nn.GRU(settings.width, settings.width // 2) for _ in range(2))

    def forward(self, pages: list[Tensor]) -> list[Tensor]:
        forth = self.forth(pad_sequence(pages))[0].unbind(1)
        back = self.back(pad_sequence([page.flip(0) for page in pages]))[0].unbind(1)
        return [
            page + torch.cat([ahead[: len(page)], behind[: len(page)].flip(0)], -1)
            for page, ahead, behind in zip(pages, forth, back, strict=True)
        ]


class _Attentive(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        layer = nn.TransformerEncoderLayer(
            width, 4, 2 * width, settings.dropout, batch_first=True, norm_first=True
        )
        self.layers = nn.TransformerEncoder(layer, 2, nn.LayerNorm(width), enable_nested_tensor=False)
        angles = torch.arange(MOST_BLOCKS + 1)[:, None] / 1000 ** (
            torch.arange(width // 2) / (width // 2 - 1)
        )
        self.positions = nn.Buffer(torch.cat([angles.sin(), angles.cos()], -1), persistent=False)

    def forward(self, pages: list[Tensor]) -> list[Tensor]:
        return [self.layers((page + self.positions[: len(page)])[None])[0] for page in pages]


_CONTEXTS = {"gru": _Recurrent, "transformer": _Attentive, "none": nn.Identity}
