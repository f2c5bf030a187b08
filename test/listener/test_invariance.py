"""Scores depend on the rooms and the sentence, and on nothing else."""

import numpy as np
import pytest
import torch
from sample_rooms import found, moved, named, needs_cuda, office, renumbered

from gnl3d_ros import Grounder, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.models.cache import RoomIndex, encode_room
from gnl3d_ros.models.folder import load_model
from gnl3d_ros.models.listener import Voters
from gnl3d_ros.models.steps import Steps

TEXTS = [
    "the chair closest to the door",
    "the leftmost picture",
    "a box",
    "the lamp on a table",
    "a box between the desk and a wall",
]


def answer(model, rooms, text, **options):
    grounder = Grounder(model, **{"device": "cpu", **options})
    for room in rooms:
        grounder.set_room(room)
    return grounder.ground(text)


def scores(result):
    return {(t.room, t.instance_id): t.score for t in result.targets}


@torch.inference_mode()
def test_padding_changes_no_score(shipped_model, scenes):
    rooms = sorted(named(scenes[:30]), key=len)
    index = RoomIndex(
        shipped_model,
        {room.name: encode_room(shipped_model, room) for room in (rooms[0], rooms[-1])},
    )
    listener, small = shipped_model.listener, index.names.index(rooms[0].name)
    query = listener.hear(shipped_model.text([TEXTS[0]]), index.inventory.labels)
    consensus, both = listener.agree(query, index.voters([0, 1])), index.stack(index.whole([0, 1]))
    voters = Voters(both.semantic, both.contextual, both.mask, both.mask)
    torch.testing.assert_close(listener.agree(query, voters), consensus, atol=1e-4, rtol=0)

    alone, padded = (
        listener(query, consensus, index.stack(index.whole(rows)))
        for rows in ([small], [small, 1 - small])
    )
    assert padded.objects.shape[1] > alone.objects.shape[1]
    torch.testing.assert_close(
        padded.objects[:1, : len(rooms[0])], alone.objects, atol=1e-3, rtol=0
    )
    torch.testing.assert_close(padded.room[:1], alone.room, atol=1e-3, rtol=0)


@torch.inference_mode()
def test_a_longer_sentence_in_the_batch_changes_nothing(shipped_model):
    def heard(texts):
        labels = shipped_model.text.labels(["", "chair", "trash can"] * len(texts), len(texts))
        return shipped_model.listener.hear(shipped_model.text(texts), labels)

    alone, padded = heard(["the trash can"]), heard(["the trash can", TEXTS[0]])
    tokens = alone.mask.shape[1]
    torch.testing.assert_close(padded.states[:1, :tokens], alone.states, atol=1e-3, rtol=0)
    torch.testing.assert_close(padded.match[:3, :tokens], alone.match, atol=1e-3, rtol=0)


@pytest.mark.parametrize("text", TEXTS)
def test_the_order_of_objects_changes_no_score(shipped_model, scenes, text):
    rooms = [office(), *named(scenes[:8])]
    shuffled = {room.name: renumbered(room, 3) for room in rooms}
    before = answer(shipped_model, rooms, text)
    after = answer(shipped_model, [room for room, _ in shuffled.values()], text)
    restored = {
        (room, shuffled[room][1][own]): score for (room, own), score in scores(after).items()
    }
    assert restored == pytest.approx(scores(before), abs=2e-3)
    assert after.room_scores == pytest.approx(before.room_scores, abs=2e-3)


def test_the_order_and_names_of_rooms_change_no_score(shipped_model, scenes):
    chosen = scenes[:24]  # more than the consensus reads
    before = answer(shipped_model, named(chosen), TEXTS[0])
    after = answer(shipped_model, named(chosen[::-1]), TEXTS[0])
    assert before.targets
    assert list(after.room_scores.values())[::-1] == pytest.approx(
        list(before.room_scores.values()), abs=1e-4
    )
    assert [t.score for t in after.targets] == pytest.approx(
        [t.score for t in before.targets], abs=1e-4
    )


@pytest.mark.parametrize("angle", [0.4, np.pi / 2, 2.5, -1.0])
def test_any_turn_and_shift_gives_the_same_answer(shipped_model, angle):
    rooms = [*load_map(DEMO_HOUSE), office("boxes")]
    others = [moved(room, angle, (310.0, -45.0, 7.5)) for room in rooms]
    for text in TEXTS[:2]:
        before, after = answer(shipped_model, rooms, text), answer(shipped_model, others, text)
        assert before.targets
        assert scores(after) == pytest.approx(scores(before), abs=0.03)


@pytest.mark.parametrize("text", TEXTS)
def test_skipping_hopeless_rooms_keeps_the_targets(shipped_model, scenes, text):
    rooms = named(scenes[:30])
    assert found(answer(shipped_model, rooms, text)) == found(
        answer(shipped_model, rooms, text, exact=True)
    )


@pytest.mark.parametrize("text", TEXTS)
def test_leaving_out_the_objects_that_are_out_of_focus_changes_no_score(
    shipped_model, scenes, text
):
    with torch.inference_mode():
        rooms = {room.name: encode_room(shipped_model, room) for room in named(scenes[:6])}
        index, listener = RoomIndex(shipped_model, rooms), shipped_model.listener
        tokens = shipped_model.text.tokenize([text])
        query, _, focus = Steps(shipped_model).hear(tokens, index.inventory)
        consensus, parts = listener.agree(query, index.voters([0])), index.only(range(6), focus)
        some, every = (
            listener(query, consensus, index.stack(own)) for own in (parts, index.whole(range(6)))
        )
    assert some.attended.sum() == every.attended.sum() < index.counts.sum()
    torch.testing.assert_close(some.room, every.room, atol=0.02, rtol=0)
    torch.testing.assert_close(
        some.objects[some.attended], every.objects[every.attended], atol=0.02, rtol=0
    )


def test_an_exact_grounder_is_unchanged_by_a_default_one_that_shares_its_model():
    model = load_model()
    before = answer(model, [office()], TEXTS[0], exact=True)
    answer(model, [office()], TEXTS[0])
    assert answer(model, [office()], TEXTS[0], exact=True) == before


@needs_cuda
@pytest.mark.parametrize("text", TEXTS)
def test_cuda_gives_the_answers_of_the_cpu(text):
    on_cpu, on_cuda = (answer(None, load_map(DEMO_HOUSE), text, device=d) for d in ("cpu", "cuda"))
    assert scores(on_cuda) == pytest.approx(scores(on_cpu), abs=0.01)
