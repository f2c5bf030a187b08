from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from sample_rooms import OFFICE, office

from gnl3d_ros.data.catalog import kinds, read_yaml
from gnl3d_ros.data.decoys import decoys
from gnl3d_ros.data.groups import GroupSampler
from gnl3d_ros.data.layout import furnish, room_types
from gnl3d_ros.data.meaning import Clause, Mention, read
from gnl3d_ros.data.nouns import catalog_lexicon
from gnl3d_ros.data.relations import CHOICES, FILTERS
from gnl3d_ros.data.scenes import mapped_scene
from gnl3d_ros.data.wording import word


@pytest.fixture(scope="module")
def groups(scenes):
    sampler, random = GroupSampler(scenes), Random(0)
    return [sampler.draw(random, 3) for _ in range(400)]


@pytest.fixture(scope="module")
def known():
    paints = np.array([{11: "red", 12: "blue", 13: "blue"}.get(own, "grey") for own in OFFICE])
    return replace(mapped_scene(office(), catalog_lexicon()), paints=paints)


def by(relation, *anchors, **more):
    return Clause(relation, tuple(map(Mention, anchors)), **more)


@pytest.mark.parametrize("room_type", room_types())
def test_a_seed_gives_one_room_with_everything_inside_its_walls(room_type):
    floor, *items = furnish(np.random.default_rng(5), room_type)
    assert [floor, *items] == furnish(np.random.default_rng(5), room_type)
    assert sum(item.kind == "wall" for item in items) >= 4
    for item in items:
        assert all(-0.2 < item.center[axis] < floor.size[axis] + 0.2 for axis in (0, 1))
        assert item.bottom > -0.01


def test_recipes_and_wordings_name_only_what_exists():
    recipes = read_yaml("rooms.yaml")
    lists = [
        recipes["everywhere"],
        recipes["companions"],
        *(room["things"] for room in recipes["rooms"].values()),
    ]
    lists += [things for places in recipes["companions"].values() for things in places.values()]
    assert set().union(*lists) <= kinds().keys()
    assert read_yaml("relations.yaml").keys() == FILTERS.keys() | CHOICES.keys()


@pytest.mark.parametrize(
    ("noun", "clause", "ids"),
    [
        ("monitor", by("on", "desk"), [8]),
        ("cabinet", by("supporting", "monitor"), [9]),
        ("window", by("above", "desk"), [6]),
        ("desk", by("below", "window"), [7]),
        ("chair", by("closest", "door"), [12]),
        ("chair", by("closest", "door", number=2), [11]),
        ("chair", by("closest few", "door", number=2), [11, 12]),
        ("chair", by("farthest", "window"), [13]),
        ("chair", by("next to", "cabinet"), [13]),
        ("chair", by("next to", "cabinet", negated=True), [11, 12]),
        ("chair", by("between", "door", "desk"), [11, 12]),
        ("chair", by("front", "desk"), [11]),
        ("box", by("left", "desk"), [14]),
        ("box", by("right", "desk"), [15]),
        ("chair", by("leftmost", "window"), [12]),
        ("chair", by("own left", "window"), [13]),
        ("chair", by("middle", "window"), [11]),
        ("chair", by("colour", paint="blue"), [12, 13]),
        ("box", by("largest"), [14]),
        ("seat", by("colour", paint="red"), [11]),
    ],
)
def test_a_relation_picks_what_a_person_would(known, noun, clause, ids):
    reading = read(known, Mention(noun, (clause,)))
    assert (reading.rows.tolist(), reading.misses, reading.unsure) == (ids, 0, False)


@pytest.mark.parametrize(
    "clause",
    [by("on", "desk"), by("next to", "door"), by("closest", "bed"), by("colour", paint="green")],
)
def test_a_false_relation_is_a_miss(known, clause):
    assert read(known, Mention("box", (clause,))).misses == 1


def test_spans_mark_the_nouns_in_every_wording():
    mention = Mention(
        "monitor", (replace(by("on"), anchors=(Mention("desk", (by("next to", "window"),)),)),)
    )
    for seed in range(200):
        sentence = word(mention, Random(seed), seed % 2 == 0, {})
        assert {number for *_, number in sentence.spans} == {0, 1, 2}
        for start, end, number in sentence.spans:
            # A typo may change any letter but the first.
            assert sentence.text[start] == "mdw"[number]
            assert sentence.text[start:end].isalpha()


def test_groups_hold_rooms_with_no_one_and_several_targets(groups):
    answers = [answer for group in groups for answer in group.answers]
    seen = Counter((answer.exists, min(int(answer.targets.sum()), 2)) for answer in answers)
    assert min(seen[True, 1], seen[True, 2], seen[False, 0], seen[False, 1]) > 30
    assert seen[True, 0] == 0
    assert not any(set("(){}|\x01\x02") & set(group.sentence.text) for group in groups)


def test_the_same_seed_gives_the_same_sentences(scenes, groups):
    sampler, random = GroupSampler(scenes), Random(0)
    assert [sampler.draw(random, 3).sentence for _ in range(20)] == [
        g.sentence for g in groups[:20]
    ]


@pytest.mark.parametrize("noun", ["office chair", "couch", "stool", "postcard"])
def test_a_decoy_is_never_a_name_for_the_noun(noun):
    lexicon = catalog_lexicon()
    labels = decoys([noun], 300, lexicon, Random(0))
    assert len(set(labels)) > 100
    assert not {noun, "chair" * (noun == "office chair"), "sofa" * (noun == "couch")} & {*labels}
    assert not any(label.endswith(noun) for label in labels)
    assert any(label.startswith(noun[:3]) for label in labels)
