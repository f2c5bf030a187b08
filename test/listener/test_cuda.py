"""CUDA gives the CPU's answers, and a full GPU loses nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from sample_rooms import asked, found, named, needs_cuda, office, pile

from gnl3d_ros import Grounder
from gnl3d_ros.errors import ModelError

pytestmark = needs_cuda

TEXTS = [
    "the chair closest to the door",
    "a wall",
    "a box between the desk and a wall",
    "the desk, " + "near the door " * 12,
    "the toilet",
]


def assert_alike(result, expected):
    assert found(result) == found(expected)
    assert result.room_scores == pytest.approx(expected.room_scores, abs=5e-3)


def test_no_answer_depends_on_the_queries_and_maps_before_it(shipped_model, grounder, scenes):
    on_cuda, rooms = Grounder(shipped_model, "cuda"), named(scenes)
    for added in (rooms[:7], [office()], [office(without=[7, 12])], rooms[7:60]):
        for text in TEXTS:
            assert_alike(asked(on_cuda, added, text), asked(grounder, added, text))
    for text in TEXTS:
        assert_alike(on_cuda.ground(text, ["office"]), grounder.ground(text, ["office"]))


def test_threads_can_ask_while_another_sets_rooms(shipped_model, grounder):
    on_cuda = Grounder(shipped_model, "cuda")
    expected = {text: asked(grounder, [office()], text) for text in TEXTS}
    on_cuda.set_room(office())
    with ThreadPoolExecutor(4) as pool:
        setting = pool.submit(lambda: [on_cuda.set_room(pile(count)) for count in range(1, 90)])
        results = list(pool.map(lambda text: on_cuda.ground(text, ["office"]), TEXTS * 20))
        setting.result()
    for text, result in zip(TEXTS * 20, results, strict=True):
        assert_alike(result, expected[text])


def test_a_model_stays_on_its_device_for_those_who_share_it(shipped_model):
    on_cuda = Grounder(shipped_model, "cuda")
    before = asked(on_cuda, [office()])
    assert shipped_model.text.model.device.type == "cpu"
    assert_alike(asked(Grounder(on_cuda.model, "cpu"), [office()]), before)
    assert on_cuda.model.text.model.device.type == "cuda"
    assert Grounder(on_cuda.model, "cuda").model is on_cuda.model


def test_a_full_gpu_is_an_error_that_leaves_the_map_whole(shipped_model):
    on_cuda = Grounder(shipped_model, "cuda")
    for room in (office(), pile(900)):
        on_cuda.set_room(room)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)
    try:
        with pytest.raises(ModelError, match="out of memory"):
            on_cuda.set_room(pile(1500))
        with pytest.raises(ModelError, match="out of memory"):
            on_cuda.ground("the desk")
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert list(on_cuda.rooms) == ["office", "pile 900"]
    assert ("office", 7) in found(on_cuda.ground("the desk"))
