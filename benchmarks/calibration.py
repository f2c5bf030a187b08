"""How well room scores mean what they say, and the thresholds, from generated rooms alone.

python benchmarks/calibration.py [MODEL]
"""

import sys
from dataclasses import replace
from random import Random

import numpy as np
import torch

from gnl3d_ros import Grounder
from gnl3d_ros.data.groups import GroupSampler
from gnl3d_ros.data.nouns import catalog_lexicon
from gnl3d_ros.data.scenes import generate_scene
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.matching import naming_logits
from gnl3d_ros.models.text import plain_label

ROOMS, SENTENCES, RECALL, NAME_RECALL = 600, 3000, 0.995, 0.99
EDGES = [0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1.001]


@torch.inference_mode()
def naming(model: Model, text: str, label: str) -> float:
    """How surely some word of `text` names `label`."""
    query = model.listener.hear(model.text([text]), model.text.labels([plain_label(label)]))
    return naming_logits(query.match).sigmoid().item()


def outcomes(grounder: Grounder) -> tuple[np.ndarray, ...]:
    """Room scores, whether each room holds a match, and its `naming` if its label is true."""
    seeds = (np.random.default_rng([0, 2, number]) for number in range(ROOMS))
    scenes = [generate_scene(rng, catalog_lexicon()) for rng in seeds]
    for number, scene in enumerate(scenes):
        grounder.set_room(replace(scene.room, name=f"r{number}"))
    sampler, random, rows = GroupSampler(scenes), Random(0), []
    for group in (sampler.draw(random, 2) for _ in range(SENTENCES)):
        answers = [own for own in group.answers if own.exists is not None and not own.renamed]
        if answers:
            result = grounder.ground(group.sentence.text, [f"r{own.scene}" for own in answers])
        for own in answers:
            scene, row = scenes[own.scene], own.best.argmax()
            label = scene.room.labels[row]
            true = own.exists and scene.lexicon.numbers.get(label) == scene.kinds[row]
            named = naming(grounder.model, group.sentence.text, label) if true else np.nan
            rows.append((result.room_scores[f"r{own.scene}"], own.exists, named))
    return tuple(map(np.array, zip(*rows, strict=True)))


def main() -> None:
    grounder = Grounder(*sys.argv[1:2], exact=True)
    scores, truths, named = outcomes(grounder)
    bins, error = np.digitize(scores, EDGES), 0.0
    for own in (bins == number for number in np.unique(bins)):
        print(f"{own.sum():5} rooms, mean score {scores[own].mean():.2f}: {truths[own].mean():.2f}")
        error += own.mean() * abs(scores[own].mean() - truths[own].mean())
    print(f"expected calibration error {error:.3f} over {len(scores)} rooms")
    name = np.nanquantile(named, 1 - NAME_RECALL)
    print(f"{NAME_RECALL:.0%} of the matches' true labels are named over {name:.2f}")
    threshold = np.quantile(scores[named >= name], 1 - RECALL)
    print(f"{RECALL:.1%} of those matches score over {threshold:.2f}, as do", end=" ")
    print(f"{(scores[~truths] > threshold).mean():.1%} of the rooms without one")


if __name__ == "__main__":
    main()
