"""How the words of a sentence meet the labels of a map, in any vocabulary."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize

from gnl3d_ros.models.config import Sizes
from gnl3d_ros.models.layers import mlp, shifted
from gnl3d_ros.models.text import Labels, Words

MATCHES = 4
"""Kinds of match between a word and a label. Training gives the first three a meaning."""
HUES = 12
"""Named colours."""
_LONGEST_NAME = 3  # words
_LIKENESSES = 9
_KEY = 48


def _likeness(words: Words, labels: Labels) -> Tensor:
    """Fixed measures (G, L, W, _LIKENESSES) of how each word resembles each label."""

    def dots(of_labels: Tensor, of_words: Tensor) -> tuple[Tensor, ...]:
        return (of_labels.flatten(1, 2) @ of_words.transpose(1, 2)).unflatten(1, (-1, 2)).unbind(2)

    whole, last = dots(labels.meaning, words.meaning)
    spelt, spelt_last = dots(labels.spelling, normalize(words.spelling, dim=2))
    # The best run of words that includes this one, so that "trash can" is one name.
    run, best = words.spelling, spelt
    for extra in range(1, _LONGEST_NAME):
        run = run + shifted(words.spelling, -extra)
        found = labels.spelling[:, :, 0] @ normalize(run, dim=2).transpose(1, 2)
        for by in range(extra + 1):
            best = torch.maximum(best, shifted(found, by, axis=2))
    exact = best**8
    sharp = torch.maximum(whole, last).relu() ** 4
    long = exact * (labels.length[..., None] > 1)
    return torch.stack(
        [whole, last, sharp, spelt, spelt_last, spelt_last**4, best, exact, long], dim=3
    )


class LabelMatch(nn.Module):
    """Scores each token against each label, by meaning, by spelling and by learned synonyms."""

    def __init__(self, config: Sizes, text_width: int) -> None:
        super().__init__()
        self.word_keys = nn.Linear(config.width, 2 * _KEY)
        self.label_keys = mlp(2 * text_width, config.width, _KEY)
        self.score = mlp(_LIKENESSES + 2, 24, MATCHES)

    def forward(self, states: Tensor, words: Words, labels: Labels) -> Tensor:
        """Logits (G, L, T, MATCHES) for token states (G, T, D) and labels (G, L)."""
        fixed = _likeness(words, labels)
        fixed = fixed.gather(
            2, words.word[:, None, :, None].expand(-1, fixed.shape[1], -1, _LIKENESSES)
        )
        keys = self.label_keys(labels.meaning.flatten(2) * 8)
        learned = (
            keys @ self.word_keys(states).reshape(len(states), -1, _KEY).transpose(1, 2) / _KEY**0.5
        )
        logits = self.score(torch.cat([4 * fixed, learned.unflatten(2, (-1, 2))], dim=3)) - 2
        real = (labels.length > 0)[:, :, None] & (words.word > 0)[:, None]
        return logits.float().masked_fill(~real[..., None], -20)


def naming_logits(match: Tensor) -> Tensor:
    """(L,): that some token names each label, however loosely, from logits (L, T, MATCHES)."""
    return match[..., 0].amax(dim=1)


def mix_labels(table: Tensor, label: Tensor, trust: Tensor) -> Tensor:
    """Each object's rows `label` (R, N, k) of `table` (L, ...), weighed by `trust`: (R, N, ...)."""
    mixed = (embedding(label, table.flatten(1).float()) * trust[..., None]).sum(dim=2)
    return mixed.view(*label.shape[:2], *table.shape[1:])


def embed_labels(project: nn.Module, labels: Labels, label: Tensor, trust: Tensor) -> Tensor:
    """(R, N, D): the meaning of each object's labels, through `project`."""
    return mix_labels(project(labels.meaning.flatten(-2) * 8).flatten(0, -2), label, trust)


class WordReading(nn.Module):
    """Gives each object the tokens that name it, and says whether others are named better."""

    def __init__(self, config: Sizes) -> None:
        super().__init__()
        self.values = nn.Linear(config.width, 2 * config.width)
        self.out = nn.Linear(2 * config.width + 2 * MATCHES, config.width)

    def forward(self, states: Tensor, affinity: Tensor) -> Tensor:
        """Token states (G, T, D) and affinities (G * K, N, T, MATCHES) to (G * K, N, D)."""
        weights = affinity / (affinity.sum(dim=2, keepdim=True) + 0.3)
        behind = (weights * (affinity - affinity.amax(dim=1, keepdim=True))).sum(dim=2)
        values = self.values(states).unflatten(2, (MATCHES, -1))
        read = torch.einsum(
            "gntm,gtmd->gnmd", weights.view(len(states), -1, *weights.shape[2:]), values
        )
        read = read.reshape(*affinity.shape[:2], -1)
        return self.out(torch.cat([read, 4 * affinity.amax(dim=2), 8 * behind], dim=2))


class TraitMatch(nn.Module):
    """Compares what is said of an object's noun with the object's own box and colour.

    Layers that only add their inputs learn such an agreement very slowly, so here it is a product.
    """

    def __init__(self, config: Sizes) -> None:
        super().__init__()
        self.asked_hue, self.hue = nn.Linear(config.width, HUES), mlp(config.width, 64, HUES)
        self.asked, self.has = (nn.Linear(config.width, config.width // 2) for _ in range(2))
        self.out = nn.Linear(config.width // 2, config.width)
        self.hue_out = nn.Linear(3, config.width, bias=False)

    def forward(self, states: Tensor, affinity: Tensor, place: Tensor) -> Tensor:
        """Token states (G, T, D), affinities and the objects' places (G * K, N, D) to the same."""
        named = affinity[..., 0] / (affinity[..., 0].sum(dim=2, keepdim=True) + 0.1)
        said = torch.cat([self.asked_hue(states).sigmoid(), self.asked(states)], dim=2)
        said = (named.view(len(states), -1, named.shape[2]) @ said).view(*place.shape[:2], -1)
        hue, asked = said[..., :HUES], said[..., HUES:]
        chances = self.hue(place).float().log_softmax(dim=2)
        terms = [hue, hue * chances.exp(), hue * chances.clamp(min=-8) / 4]
        agreement = torch.stack([term.sum(dim=2) for term in terms], dim=2)
        return self.out(asked * self.has(place)) + self.hue_out(2 * agreement)


class RoomRelevance(nn.Module):
    """A cheap guess at whether a room holds a target, which picks the rooms of the consensus."""

    def __init__(self, config: Sizes) -> None:
        super().__init__()
        self.needs = mlp(config.width, config.width, MATCHES + 1)
        self.taste = nn.Linear(config.width, config.width)

    def forward(
        self, states: Tensor, word_mask: Tensor, present: Tensor, summary: Tensor
    ) -> Tensor:
        """Logits (G, K), from each room's best affinities (G, K, T, MATCHES) and mean object."""
        needs = self.needs(states).float() * word_mask[..., None]
        named = (needs[:, None, :, 1:] * present).sum(dim=(2, 3)) + needs[:, None, :, 0].sum(dim=2)
        return named + (summary * self.taste(states[:, :1])).mean(dim=2)
