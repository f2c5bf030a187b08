"""Shapes and simulated scans."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from gnl3d_ros.data import furniture
from gnl3d_ros.data.catalog import kinds, read_yaml
from gnl3d_ros.data.layout import Item, furnish
from gnl3d_ros.data.primitives import RECIPES, primitive_surface
from gnl3d_ros.data.primitives.sketch import Sketch
from gnl3d_ros.data.scans import scan
from gnl3d_ros.data.shapes import sources
from gnl3d_ros.data.surface import Surface

needs_furniture = pytest.mark.skipif(
    not furniture.FOLDER.is_dir(), reason="Debian's sweethome3d-furniture is not installed"
)
FLOOR = Item("floor", (0, 0, -0.02), (6, 6, 0.04), 0, (90, 90, 90))
MODELS = sorted({name for _, names in sources().values() for name in names})


def rng(seed=0):
    return np.random.default_rng(seed)


def test_every_class_has_a_shape_and_every_recipe_is_used():
    assert all(recipes or models for recipes, models in sources().values())
    assert {name for recipes, _ in sources().values() for name in recipes} == set(RECIPES)
    assert set(read_yaml("shapes.yaml")) <= set(kinds())


def test_every_recipe_fills_its_cube():
    for name in RECIPES:
        xyz = primitive_surface(name, 0).xyz
        assert np.abs(xyz).max() <= 0.5001 and np.ptp(xyz, axis=0).min() > 0.7, name


def test_a_camera_sees_neither_the_back_of_a_box_nor_what_is_inside():
    inner = (0.4, 0.6)
    surface = Surface.of_triangles(Sketch(rng()).box().box(inner, inner, inner).triangles(), 0)
    assert np.abs(surface.xyz).max(axis=1).min() > 0.49
    depths = surface.xyz[surface.seen_from(np.array([[0.0, -1, 0]])), 1]
    assert (depths < -0.49).mean() > 0.6 and (depths > 0.49).mean() < 0.02


def test_missing_furniture_names_the_package(tmp_path):
    with pytest.raises(FileNotFoundError, match="apt-get install sweethome3d-furniture"):
        furniture.models(tmp_path)


@needs_furniture
def test_every_model_in_use_exists_and_its_author_is_credited():
    credits = (Path(__file__).parents[1] / "docs/credits.md").read_text(encoding="utf-8")
    assert [name for name in MODELS if furniture.models()[name].author not in credits] == []


@needs_furniture
def test_a_model_is_cached_upright_with_its_back_at_the_back(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    load = furniture.furniture_surface.__wrapped__
    xyz = load("scopia/chair").xyz
    assert xyz[xyz[:, 2] > 0.25, 1].min() > 0
    (cached,) = tmp_path.rglob("*.safetensors")
    written = cached.stat().st_mtime_ns
    assert np.array_equal(load("scopia/chair").xyz, xyz) and cached.stat().st_mtime_ns == written


@needs_furniture
@pytest.mark.parametrize("wear", [0, 1.5])
def test_every_item_keeps_points_near_its_box_and_its_colour(wear):
    items = furnish(rng(), "bedroom")
    room = scan("room", items, rng(), wear=wear)
    assert room.ids.tolist() == list(range(len(items)))
    assert room.labels == tuple(item.kind for item in items)
    for index, item in enumerate(items):
        points = room.cloud.of_object(index)
        assert len(points) >= 6
        assert (np.abs(points - item.center) - item.reach()).max() < 0.05 + 0.2 * wear
    errors = np.abs(room.colors - [item.color for item in items])
    assert errors.mean() < 4 and errors.max() < 35  # highlights on a white thing are clipped


def test_a_scan_follows_its_seed():
    first, again, other = (scan("room", [FLOOR], rng(seed)).cloud for seed in (1, 1, 2))
    assert np.array_equal(first.xyz, again.xyz) and np.array_equal(first.rgb, again.rgb)
    assert not np.array_equal(first.xyz, other.xyz)


def test_a_turned_item_faces_where_its_yaw_says():
    chairs = Item("stack of chairs", (0, 0, 0.6), (0.6, 0.7, 1.2), np.pi / 2, (9, 9, 9))
    points = scan("room", [chairs, FLOOR], rng(), wear=0).cloud.of_object(0)
    assert points[points[:, 2] > 1, 0].max() < 0  # the front is at +x, so the backs are at -x


def test_the_underside_and_the_floor_beneath_are_unseen_and_small_things_get_few_points():
    safe = Item("safe", (0, 0, 0.4), (1.5, 1.5, 0.8), 0, (9, 9, 9))
    pen = replace(safe, kind="pen", center=(2, 2, 0.01), size=(0.14, 0.02, 0.02))
    cloud = scan("room", [safe, pen, FLOOR], rng(), wear=0).cloud
    under = (np.abs(cloud.xyz[:, :2]) < 0.5).all(axis=1) & (cloud.xyz[:, 2] < 0.1)
    assert not under.any()
    assert 10 * len(cloud.of_object(1)) < len(cloud.of_object(0))


def test_bad_input_to_a_scan_is_named():
    with pytest.raises(ValueError, match="no items"):
        scan("room", [], rng())
    with pytest.raises(ValueError, match="spaceship"):
        scan("room", [replace(FLOOR, kind="spaceship")], rng())
    with pytest.raises(ValueError, match="points_per_square_metre"):
        scan("room", [FLOOR], rng(), points_per_square_metre=0)
