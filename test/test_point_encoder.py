"""From a room's cloud to features and classes."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from gnl3d_ros.data.furniture import FOLDER
from gnl3d_ros.errors import RoomError
from gnl3d_ros.models.object_points import object_points
from gnl3d_ros.models.pointnet import PointEncoder, PointNetConfig, ball_query, farthest_points
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.scene.room import Room
from gnl3d_ros.training.points import PointTraining, train_point_encoder

COMPACT = PointNetConfig()
COUNTS = [2000, 300, 40, 1]
INSTANCE = np.repeat(range(len(COUNTS)), COUNTS)
_rng = np.random.default_rng(0)
XYZ = _rng.random((len(INSTANCE), 3)) * _rng.uniform(0.2, 2, (4, 3))[INSTANCE]
XYZ += _rng.uniform(0, 3, (4, 3))[INSTANCE]
RGB = _rng.integers(256, size=XYZ.shape)


def encoder_of(config):
    """Untrained, with batch statistics that keep different objects' features far apart."""
    torch.manual_seed(0)
    encoder = PointEncoder(config, classes=5)
    for module in encoder.modules():
        if isinstance(module, torch.nn.BatchNorm1d):
            module.running_var.fill_(0.2)
    return encoder.eval()


@torch.no_grad()
def features(xyz=XYZ, instance=INSTANCE, rgb=RGB, config=COMPACT):
    room = Room.from_points("room", xyz, instance, rgb)
    return encoder_of(config)(object_points(room, config.points))[0]


@pytest.mark.parametrize("angle", [0.3, np.pi / 4, np.pi / 2, 2.0, np.pi, -1.1])
def test_a_turn_and_a_shift_change_no_feature(angle):
    moved = features(turn(XYZ, angle) + np.array([400.0, -70, 9]))
    torch.testing.assert_close(moved, features(), atol=1e-3, rtol=0)
    assert (moved[0] - moved[1]).abs().max() > 0.1


def test_the_order_of_objects_changes_no_feature():
    torch.testing.assert_close(features(instance=3 - INSTANCE).flip(0), features())


def test_size_counts_only_when_the_config_says_so():
    blind = replace(COMPACT, measures=False)
    torch.testing.assert_close(features(2 * XYZ, config=blind), features(config=blind))
    assert not torch.allclose(features(2 * XYZ), features(), atol=0.01)


def test_points_are_centred_in_the_unit_sphere_and_colour_is_optional():
    objects = object_points(Room.from_points("room", XYZ, INSTANCE), 64)
    assert objects.xyz.shape == (4, 64, 3) and not objects.rgb.any()
    assert objects.xyz.mean(dim=1).abs().max() < 1e-5
    assert objects.xyz.norm(dim=2).amax(dim=1).tolist() == pytest.approx([1, 1, 1, 0], abs=1e-5)


def test_a_room_without_objects_has_no_features_and_one_of_boxes_is_refused():
    assert features(instance=np.full_like(INSTANCE, -1)).shape == (0, COMPACT.width)
    with pytest.raises(RoomError, match="no points"):
        object_points(Room.from_boxes("room", [1], [[0, 0, 0]], [[1, 1, 1]], ["box"]), 64)


def test_sampling_spreads_out_and_grouping_stays_within_the_radius():
    line = torch.tensor([0.0, 0.1, 1.0, 0.55, 0.9])[None, :, None] * torch.tensor([1.0, 0, 0])
    assert farthest_points(line, 3).tolist() == [[0, 2, 3]]
    groups = ball_query(line, line[:, [0, 2, 3]], radius=0.2, count=3)
    assert groups.tolist() == [[[0, 1, 0], [2, 4, 2], [3, 3, 3]]]


def test_the_papers_sizes_take_a_training_step():
    config = PointNetConfig.paper()
    encoder = PointEncoder(config, classes=5)
    found, logits = encoder(object_points(Room.from_points("room", XYZ, INSTANCE), config.points))
    torch.nn.functional.cross_entropy(logits, torch.arange(4)).backward()
    assert found.shape == (4, 768)
    assert all(part.grad.isfinite().all() and part.grad.any() for part in encoder.parameters())


def test_the_compact_encoder_is_under_two_megabytes():
    assert sum(part.nbytes for part in PointEncoder(COMPACT, 300).state_dict().values()) < 2e6


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="one entry for each level"):
        PointNetConfig(radii=(0.2,))
    with pytest.raises(ValueError, match="from 1 to 16"):
        PointNetConfig(points=16)
    with pytest.raises(ValueError, match="batch"):
        PointTraining(batch=1)


@pytest.mark.skipif(not FOLDER.is_dir(), reason="Debian's sweethome3d-furniture is not installed")
def test_training_learns_and_follows_its_seed():
    classes, settings = ["floor", "wall"], PointTraining(rooms=4, steps=40, batch=16)
    first, second = (PointEncoder(COMPACT, len(classes)) for _ in range(2))
    for encoder in (first, second):
        assert train_point_encoder(encoder, classes, settings, seed=0, device="cpu") == 1
    assert not first.training
    torch.testing.assert_close(first.state_dict(), second.state_dict(), atol=0, rtol=0)
