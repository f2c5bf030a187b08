"""Sentences and labels to tensors, through a pretrained encoder."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from gnl3d_ros.errors import MAX_QUERY_TOKENS, ModelError, QueryError
from gnl3d_ros.models.config import TextConfig

SPELLING = 512
"""Buckets into which a word's letter triples are hashed."""
_LONGEST_TOKEN = 100  # characters; a longer text than this allows is refused unread
_LABEL_WORDS = 12


@dataclass(frozen=True, eq=False)
class Tokens:
    """Sentences before the encoder has read them. The fields that `Words` has too are the same."""

    pieces: Tensor
    """(G, T, E): each token's own vector."""
    mask: Tensor | None
    """None where no sentence is padded."""
    word: Tensor
    spelling: Tensor
    starts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Words:
    """G sentences of at most T tokens and W words."""

    states: Tensor
    """(G, T, E): the tokens in context, [CLS] first."""
    mask: Tensor
    """(G, T): true for real tokens."""
    word: Tensor
    """(G, T): each token's word, from 1. Zero for special tokens and padding."""
    meaning: Tensor
    """(G, W + 1, E): each word out of context, as a unit vector."""
    spelling: Tensor
    """(G, W + 1, SPELLING)."""
    starts: NDArray[np.int64]
    """(G, T): where each token starts in its text; -1 for special tokens."""


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels as unit vectors for the whole text and for its last word. An empty label is zero."""

    meaning: Tensor
    """(G, L, 2, E)."""
    spelling: Tensor
    """(G, L, 2, SPELLING)."""
    length: Tensor
    """(G, L): how many words."""


def plain_label(label: str) -> str:
    """`Office_Chair_2` as `office chair`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label).lower()
    return " ".join(re.findall(r"[^\W\d_]+", spaced) or spaced.split())


def letter_triples(word: str) -> list[str]:
    """Each letter with its neighbours, in lower case. A space stands at either end."""
    padded = f" {word.lower()} "
    return [padded[at : at + 3] for at in range(len(word))]


@lru_cache(maxsize=8192)
def _spelling(word: str) -> NDArray[np.float32]:
    triples = [zlib.crc32(triple.encode()) % SPELLING for triple in letter_triples(word)]
    return np.bincount(np.array(triples, dtype=int), minlength=SPELLING).astype(np.float32)


def _pretrained(source: str, layers: int) -> tuple[Any, Any]:
    """Tokenizer and model, from the cache if they are there: a robot may have no network."""
    logging.set_verbosity_error()  # the layers that we leave out are no news
    logging.disable_progress_bar()
    for offline in (True, False):
        try:
            return (
                AutoTokenizer.from_pretrained(source, local_files_only=offline),
                AutoModel.from_pretrained(
                    source, num_hidden_layers=layers, use_safetensors=True, local_files_only=offline
                ),
            )
        except Exception as error:  # transformers raises many kinds, none specific
            cause = " ".join(str(error).split())
    raise ModelError(f"cannot load the text encoder {source!r}: {cause}")


class TextEncoder(nn.Module):
    """The first layers of a pretrained encoder. Its word vectors, never trained, embed labels."""

    def __init__(self, config: TextConfig) -> None:
        super().__init__()
        self.tokenizer, self.model = _pretrained(config.name, config.layers)
        self.model.pooler = None
        self.model.requires_grad_(config.trainable)
        self.model.get_input_embeddings().requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        self._pieces = self.tokenizer.backend_tokenizer
        self._pieces.no_truncation()
        self._pieces.no_padding()
        self._label = lru_cache(maxsize=8192)(self._embed_label)

    def forward(self, texts: Sequence[str]) -> Words:
        return self.read(self.tokenize(texts))

    def read(self, tokens: Tokens) -> Words:
        """Run the encoder."""
        pieces, word = tokens.pieces, tokens.word
        states = self.model(inputs_embeds=pieces, attention_mask=tokens.mask)[0]
        numbers = torch.arange(tokens.spelling.shape[1], device=word.device)[:, None]
        owns = (word[:, None] == numbers) & (numbers > 0)
        with torch.autocast(word.device.type, enabled=False):
            meaning = normalize(owns.to(pieces.dtype) @ pieces, dim=2)
        mask = word >= 0 if tokens.mask is None else tokens.mask
        return Words(states, mask, word, meaning, tokens.spelling, tokens.starts)

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """Raises `QueryError` for a text that is empty or too long."""
        encodings = [self._tokens(text) for text in texts]
        shape = len(texts), max(map(len, encodings))
        ids, word, starts = np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, -1)
        mask = np.arange(shape[1]) < np.array([len(tokens) for tokens in encodings])[:, None]
        spelling = np.zeros((*shape, SPELLING), np.float32)
        for row, (text, tokens) in enumerate(zip(texts, encodings, strict=True)):
            ids[row, : len(tokens)] = tokens.ids
            spans: dict[int, tuple[int, int]] = {}
            for at, (own, (start, end)) in enumerate(
                zip(tokens.word_ids, tokens.offsets, strict=True)
            ):
                if own is not None:
                    spans[own] = spans.get(own, (start,))[0], end
                    word[row, at], starts[row, at] = len(spans), start
            for number, (start, end) in enumerate(spans.values(), start=1):
                spelling[row, number] = _spelling(text[start:end].strip())

        table, count = self.model.get_input_embeddings().weight, word.max() + 1
        tokens, real, words, letters = (
            torch.from_numpy(array).to(table.device)
            for array in (ids, mask, word, spelling[:, :count])
        )
        return Tokens(
            embedding(tokens, table), None if mask.all() else real, words, letters, starts
        )

    def labels(self, labels: Sequence[str], groups: int = 1) -> Labels:
        """Vectors of labels that have been through `plain_label`, cut into equal `groups`."""
        columns = (np.stack(column) for column in zip(*map(self._label, labels), strict=True))
        return Labels(
            *(torch.from_numpy(c).to(self.model.device).unflatten(0, (groups, -1)) for c in columns)
        )

    def _tokens(self, text: str) -> Any:
        too_long = QueryError(f"the query is over the limit of {MAX_QUERY_TOKENS} tokens")
        if len(text) > MAX_QUERY_TOKENS * _LONGEST_TOKEN:
            raise too_long
        try:
            tokens = self._pieces.encode(text)
        except TypeError as error:
            raise QueryError("the query is not valid Unicode") from error
        count = len(tokens) - sum(tokens.special_tokens_mask)
        if count > MAX_QUERY_TOKENS:
            raise too_long
        if not count:
            raise QueryError("the query is empty")
        return tokens

    def _embed_label(self, label: str) -> tuple[NDArray[np.float32], ...]:
        words = label.split()[-_LABEL_WORDS:]
        table = self.model.get_input_embeddings().weight
        pieces = [self._pieces.encode(word, add_special_tokens=False).ids for word in words or [""]]
        meanings = normalize(torch.stack([table[ids].float().sum(dim=0) for ids in pieces]).cpu())
        spellings = torch.from_numpy(np.stack([_spelling(word) for word in words or [""]]))
        vectors = (
            normalize(torch.stack([each.sum(dim=0), each[-1]])) for each in (meanings, spellings)
        )
        return *(vector.numpy() for vector in vectors), np.array(len(words), np.float32)
