"""Instances for a cloud that has only classes."""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from gnl3d_ros.scene.checks import NO_OBJECT
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.sample import rows_by_id, voxels

MIN_POINTS = 10


def cluster(xyz: Floats, classes: Ints, distance: float) -> Ints:
    """An instance id for each point: points of one class within about `distance` share one.

    Points of no class, and groups of under `MIN_POINTS`, belong to no object.
    """
    instance = np.full(len(xyz), NO_OBJECT)
    count = 0
    for rows in rows_by_id(classes).values():
        if len(rows) >= MIN_POINTS:
            groups = _connected(xyz[rows], distance)
            large = np.bincount(groups) >= MIN_POINTS
            instance[rows] = np.where(large, count + large.cumsum() - 1, NO_OBJECT)[groups]
            count += int(large.sum())
    return instance


def _connected(xyz: Floats, distance: float) -> Ints:
    # One point stands for each small voxel, which bounds the neighbours however dense the cloud.
    _, first, cells = np.unique(voxels(xyz, distance / 3), return_index=True, return_inverse=True)
    pairs = KDTree(xyz[first]).query_pairs(distance, output_type="ndarray")
    links = coo_matrix((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(len(first),) * 2)
    return connected_components(links, directed=False)[1][cells]
