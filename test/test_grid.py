import numpy as np
import pytest

from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.scene.grid import Grid

ORIGIN, YAW, CELL = (3.0, -2.0), 0.7, 0.05


def in_map(cells):
    return turn(np.asarray(cells) * CELL, YAW) + ORIGIN


@pytest.mark.parametrize("radius", [0.01, 0.12, 0.25])
def test_a_disc_is_clear_if_every_cell_that_it_touches_is_free_and_on_the_grid(radius):
    rng = np.random.default_rng(0)
    cells = rng.choice([0, 49, 50, 100, -1], (40, 60), p=[0.9, 0.094, 0.002, 0.002, 0.002])
    places = rng.uniform(-10, (70, 50), (1000, 2))
    rows, columns = np.nonzero(np.pad((cells < 0) | (cells >= 50), 25, constant_values=True))
    gaps = np.hypot(places[:, :1] - (columns - 24.5), places[:, 1:] - (rows - 24.5)).min(axis=1)
    expected = gaps >= radius / CELL + np.sqrt(0.5)

    grid = Grid(cells.astype(np.int8), CELL, ORIGIN, YAW)
    assert 50 < expected.sum() < 500
    assert (grid.clear(in_map(places), radius) == expected).all()
    assert [grid.clear(in_map([place]), radius)[0] for place in places] == expected.tolist()


@pytest.mark.parametrize("far", [-1e30, -1e3, 1e3, 1e30])
def test_nothing_far_from_the_grid_is_clear_or_occupied(far):
    places = np.array([[far, 1.0], [1.0, far], [far, far]])
    assert not Grid(np.zeros((40, 40), np.int8), CELL).clear(places, 0.25).any()
    assert not Grid(np.full((40, 40), 100, np.int8), CELL).occupied(places).any()


def test_only_cells_of_50_or_more_are_occupied():
    grid = Grid(np.array([[-1, 0, 49], [50, 100, 0]], np.int8), CELL, ORIGIN, YAW)
    centres = np.stack(np.meshgrid(np.arange(-1, 4), np.arange(-1, 3)), axis=-1) + 0.5
    assert centres[grid.occupied(in_map(centres))].tolist() == [[0.5, 1.5], [1.5, 1.5]]
