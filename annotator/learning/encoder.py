"""A pretrained text encoder from Hugging Face: a vector for each text. It needs the `neural` extra."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property
from threading import Lock

import numpy as np
import torch
from huggingface_hub import constants
from platformdirs import user_cache_path
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from annotator.discourse.errors import InputError

MOST_TOKENS = 128
_CHARACTERS_A_TOKEN = 16
_TEXTS_AT_ONCE = 8
# A tokenizer changes its own settings at each call.
_TOKENIZING = Lock()
_LOADING = Lock()


class Encoder(nn.Module):
    """The mean of the last layer over a text's first tokens. Thread-safe."""

    def __init__(self, name: str, *, offline: bool) -> None:
        """`name` is a model's on the hub, or a folder. No code is run from either."""
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        options = {"local_files_only": offline, "trust_remote_code": False}
        try:
            with _hub(offline):
                self.model = AutoModel.from_pretrained(name, dtype=torch.float32, **options)
                self._tokenizer = AutoTokenizer.from_pretrained(name, **options)
        except (OSError, ValueError) as error:
            if offline:
                raise InputError(
                    "The encoder {name} is not on this machine. Fetch it with `hf download {name}`.",
                    name=name,
                ) from error
            cause = str(error).partition("\n")[0]
            raise InputError(
                "The encoder {name} cannot be loaded: {cause}", name=name, cause=cause
            ) from error
        if self.model.config.is_encoder_decoder:
            self.model = self.model.get_encoder()
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self.width: int = self.model.config.hidden_size
        self.eval()

    @cached_property
    def fingerprint(self) -> str:
        """It tells apart two encoders that have had one name."""
        firsts = torch.cat([weights.detach().flatten()[:64].cpu() for weights in self.parameters()])
        return hashlib.sha256(firsts.numpy().tobytes()).hexdigest()[:16]

    def forward(self, texts: Sequence[str]) -> Tensor:
        heads = [text[: MOST_TOKENS * _CHARACTERS_A_TOKEN] for text in texts]
        with _TOKENIZING:
            tokens = self._tokenizer(heads, truncation=True, max_length=MOST_TOKENS)["input_ids"]
        # Texts of like length go together, so that little is spent on padding.
        order = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
        lots = [order[start : start + _TEXTS_AT_ONCE] for start in range(0, len(order), _TEXTS_AT_ONCE)]
        vectors = torch.cat([self._pooled([tokens[at] for at in lot]) for lot in lots])
        return vectors[torch.tensor(order).argsort()]

    def vectors(self, texts: Sequence[str]) -> Tensor:
        """With the encoder as it is."""
        places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        with torch.no_grad():
            return self.forward(list(places))[[places[text] for text in texts]].cpu()

    def kept_vectors(self, texts: Sequence[str]) -> Tensor:
        """The same, kept in the user's cache folder under a hash of each text, for training to use again."""
        keys = {text: hashlib.sha256(text.encode()).digest() for text in texts}
        folder = user_cache_path("webdp")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (
            closing(sqlite3.connect(folder / f"vectors-{self.fingerprint}.sqlite", timeout=60)) as kept,
            kept,
        ):
            kept.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT vector FROM vectors WHERE key = ?"
            found = {text: row[0] for text in keys for row in kept.execute(query, [keys[text]]).fetchall()}
            if new := [text for text in keys if text not in found]:
                found |= {
                    text: row.tobytes() for text, row in zip(new, self.vectors(new).numpy(), strict=True)
                }
                kept.executemany(
                    "REPLACE INTO vectors VALUES (?, ?)", [(keys[text], found[text]) for text in new]
                )
        return torch.tensor(np.stack([np.frombuffer(found[text], np.float32) for text in texts]))

    def _pooled(self, tokens: list[list[int]]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence(
            [torch.tensor(row, dtype=torch.long) for row in tokens], batch_first=True
        )
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(row)] for row in tokens])
        ids, mask = ids.to(self.model.device), mask.to(self.model.device)
        states: Tensor = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


@contextmanager
def _hub(offline: bool) -> Iterator[None]:
    """`local_files_only` does not stop the requests that the hub's client makes for its own telemetry."""
    with _LOADING:
        before = constants.HF_HUB_OFFLINE
        constants.HF_HUB_OFFLINE = before or offline
        try:
            yield
        finally:
            constants.HF_HUB_OFFLINE = before


@cache
def frozen(name: str, offline: bool) -> Encoder:
    """One copy for all who only read with it. A copy on this machine is used without asking the hub."""
    try:
        return Encoder(name, offline=True)
    except InputError:
        if offline:
            raise
        return Encoder(name, offline=False)
