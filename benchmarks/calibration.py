"""How well room scores mean what they say, and the room threshold, from generated rooms alone.

python benchmarks/calibration.py [MODEL]
"""

import sys
from dataclasses import replace
from random import Random

import numpy as np

from gnl3d_ros import Grounder
from gnl3d_ros.data.groups import GroupSampler
from gnl3d_ros.data.nouns import catalog_lexicon
from gnl3d_ros.data.scenes import generate_scene

ROOMS, SENTENCES, RECALL = 600, 3000, 0.995
EDGES = [0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1.001]


def outcomes(grounder: Grounder) -> tuple[np.ndarray, np.ndarray]:
    """Room scores, and whether each room does hold a match."""
    seeds = (np.random.default_rng([0, 2, number]) for number in range(ROOMS))
    scenes = [generate_scene(rng, catalog_lexicon()) for rng in seeds]
    for number, scene in enumerate(scenes):
        grounder.set_room(replace(scene.room, name=f"r{number}"))
    sampler, random, pairs = GroupSampler(scenes), Random(0), []
    for group in (sampler.draw(random, 2) for _ in range(SENTENCES)):
        answers = [own for own in group.answers if own.exists is not None and not own.renamed]
        if answers:
            result = grounder.ground(group.sentence.text, [f"r{own.scene}" for own in answers])
            pairs += [(result.room_scores[f"r{own.scene}"], own.exists) for own in answers]
    scores, truths = zip(*pairs, strict=True)
    return np.array(scores), np.array(truths)


def main() -> None:
    scores, truths = outcomes(Grounder(*sys.argv[1:2], exact=True))
    bins, error = np.digitize(scores, EDGES), 0.0
    for own in (bins == number for number in np.unique(bins)):
        print(f"{own.sum():5} rooms, mean score {scores[own].mean():.2f}: {truths[own].mean():.2f}")
        error += own.mean() * abs(scores[own].mean() - truths[own].mean())
    threshold = np.quantile(scores[truths], 1 - RECALL)
    print(f"expected calibration error {error:.3f} over {len(scores)} rooms")
    print(f"{RECALL:.1%} of matches score over {threshold:.2f}, as do", end=" ")
    print(f"{(scores[~truths] > threshold).mean():.1%} of the rooms without one")


if __name__ == "__main__":
    main()
