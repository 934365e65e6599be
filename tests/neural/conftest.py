"""These tests need the neural extra. Their encoder is a tiny BERT with random weights."""

import pytest

from annotator.discourse.blocks import texts_of
from annotator.formats import dataset
from annotator.learning import extra
from annotator.pipeline.datasets import load_examples
from annotator.resources import SAMPLE_PAGES


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    if not extra.is_installed():
        pytest.skip("the neural extra is not installed")
    import torch

    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def samples():
    return list(load_examples(dataset.entries(SAMPLE_PAGES), None))


@pytest.fixture(scope="module")
def encoder(samples, tmp_path_factory):
    """Its folder."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    words = sorted({word for page in samples for text in texts_of(page.blocks) for word in text.split()})
    vocabulary = {word: number for number, word in enumerate(["[PAD]", "[UNK]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return str(folder)
