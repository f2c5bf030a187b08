"""AsphaltNet's parts, each against a small computation of its own, and its answers on a map."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from sample_rooms import moved, office
from torch.nn.functional import conv3d

from gnl3d_ros import Grounder, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.data.augment import masked, with_synonyms
from gnl3d_ros.data.phrasebook import Sentence
from gnl3d_ros.errors import ModelError
from gnl3d_ros.models.asphaltnet import FusionBlock, majority, spherical_mask
from gnl3d_ros.models.config import AsphaltConfig, GNL3DConfig
from gnl3d_ros.models.folder import Model, save_model
from gnl3d_ros.models.inputs import room_input
from gnl3d_ros.models.losses import span_loss
from gnl3d_ros.models.unet import SparseConvolution, SparseUNet, UNetConfig, neighbours, occupied
from gnl3d_ros.viz.offsets import draw_offsets, pointed_at

SMALL = AsphaltConfig(width=16, heads=2, feedforward=8)
UNET = UNetConfig(voxel=0.25, widths=(8, 8))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def untrained(shipped_model):
    def build(**changes):
        config = replace(shipped_model.config, points=UNET, listener=replace(SMALL, **changes))
        return Model(config, shipped_model.text).eval()

    return build


def test_a_sparse_convolution_is_a_dense_one_at_the_occupied_voxels():
    cells = occupied(torch.randint(-2, 3, (40, 3)))[0]
    layer, features = SparseConvolution(2, 3), torch.randn(len(cells), 2)
    dense, (x, y, z) = torch.zeros(2, 5, 5, 5), (cells + 2).T
    dense[:, x, y, z] = features.T
    kernel = layer.linear.weight.view(3, 3, 3, 3, 2).permute(0, 4, 1, 2, 3)
    expected = conv3d(dense, kernel, layer.linear.bias, padding=1)[:, x, y, z].T
    torch.testing.assert_close(layer(features, neighbours(cells)), expected)


def test_an_instance_is_the_mean_of_its_points_features_as_in_equation_1():
    room, unet, seen = load_map(DEMO_HOUSE)[0], SparseUNet(UNET, classes=3), []
    unet.register_forward_hook(lambda *call: seen.append(call[2]))
    features = unet.describe(room)[0]
    start, end = room.cloud.offsets[4:6]
    torch.testing.assert_close(features[4], seen[0][start:end].mean(dim=0))


def test_the_mask_of_equation_3_admits_objects_within_the_radius():
    centers = torch.tensor([[[0.0, 0, 0], [0.6, 0, 0.7], [0, 2, 0]]])
    assert (spherical_mask(centers, 1.0)[0, 0] == 0).int().tolist() == [
        [1, 1, 0],
        [1, 1, 0],
        [0, 0, 1],
    ]
    assert not spherical_mask(centers, None).any()


@pytest.mark.parametrize("bidirectional", [True, False])
def test_a_block_passes_nothing_between_far_objects_but_may_tell_the_words(bidirectional):
    block = FusionBlock(replace(SMALL, bidirectional=bidirectional), radius=1.0)
    objects, words, real = torch.randn(1, 2, 16), torch.randn(1, 2, 16), torch.ones(1, 2) > 0
    changed, centers = objects.clone(), torch.tensor([[[0.0, 0, 0], [3, 0, 0]]])
    changed[0, 1] = torch.randn(16)
    before, after = (block(each, words, centers, real, real) for each in (objects, changed))
    torch.testing.assert_close(before[0][0, 0], after[0][0, 0])
    assert torch.allclose(before[1], after[1]) != bidirectional


def test_bottom_up_reverses_the_radii(untrained):
    assert [block.radius for block in untrained().listener.blocks] == [None, 2.5, 1]
    assert [block.radius for block in untrained(top_down=False).listener.blocks] == [1, 2.5, None]


def test_the_span_loss_is_equation_6_over_sentences_that_have_a_span():
    logits, span = torch.tensor([[3.0, 1, 9]] * 2).log(), torch.tensor([[1, 0, 0], [0, 0, 0]]) > 0
    real = torch.tensor([[True, True, False]] * 2)
    assert span_loss(logits, span, real).item() == pytest.approx(-math.log(3 / 4 * 1 / 2) / 2)


def test_the_majority_of_views_beats_one_sure_view():
    logits = torch.tensor([[[0.1, 0.0]], [[0.1, 0.0]], [[0.0, 50.0]]])
    assert majority(logits).argmax().item() == 0
    assert majority(logits[1:]).argmax().item() == 1


@pytest.mark.parametrize("views", [1, 9])
def test_every_room_of_a_map_answers_with_one_object(untrained, tmp_path, views):
    save_model(untrained(views=views), tmp_path)
    grounder = Grounder(tmp_path, device="cpu")
    for room in (office(), *load_map(DEMO_HOUSE)[:2]):
        grounder.set_room(replace(room, name=f"{room.name}9"))
    together = grounder.ground("the piano").targets
    assert sorted(target.room for target in together) == sorted(grounder.rooms)
    for target in together:
        (alone,) = grounder.ground("the piano", rooms=[target.room]).targets
        assert alone.instance_id == target.instance_id
        assert alone.score == pytest.approx(target.score, abs=1e-4)


def test_offsets_are_drawn_in_the_rooms_frame(untrained, shipped_model, tmp_path):
    model, shift = untrained(), np.array([30.0, -4, 2])
    here, there = (pointed_at(model, r, "a box") for r in (office(), moved(office(), 0, shift)))
    assert here.shape == (3, len(office()), 3)
    np.testing.assert_allclose(there, here + shift, atol=1e-3)
    draw_offsets(model, office(), "a box for $5 or $6", tmp_path / "offsets.png")
    assert (tmp_path / "offsets.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ModelError, match="only an AsphaltNet"):
        pointed_at(shipped_model, office(), "a box")


def test_a_turned_input_is_the_input_of_the_turned_room(shipped_model):
    config = replace(shipped_model.config, listener=GNL3DConfig(relative_geometry=False))
    rooms = office(), moved(office(), np.pi / 2, (0, 0, 0))
    before, after = (room_input(room, config, shipped_model.points.describe) for room in rooms)
    turned = before.moved(np.pi / 2, np.zeros(3))
    for name in ("objects", "pairs", "boxes"):
        np.testing.assert_allclose(getattr(turned, name), getattr(after, name), atol=2e-3)


def test_masking_and_synonyms_keep_the_spans_on_the_nouns():
    sentence = Sentence("the Couch by the trash can, ok", ((4, 9, 0), (17, 26, 1)), rambling=False)
    swapped = with_synonyms(sentence, 1.0, Random(0))
    first, second = (swapped.text[start:end] for start, end, _ in swapped.spans)
    assert first.lower() != "couch" and second != "trash can"
    assert swapped.text == f"the {first} by the {second}, ok"
    hidden = masked(swapped, "[MASK]")
    assert [hidden.text[start:end] for start, end, _ in hidden.spans] == ["[MASK]", second]
