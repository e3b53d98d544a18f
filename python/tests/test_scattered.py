"""Large batches on large scenes are answered place by place. Each answer must still land at its own item."""

import numpy as np
import pytest
from support import DOWN, rays, scene_of, soup

import pickray as pr


@pytest.fixture(scope="module")
def floor():
    """120,000 triangles at z = 0, from (0, 0) to (300, 200)."""
    x, y = np.meshgrid(np.arange(301.0), np.arange(201.0))
    a = (np.arange(200)[:, None] * 301 + np.arange(300)).ravel()
    indices = np.stack([a, a + 1, a + 302, a, a + 302, a + 301], axis=-1).reshape(-1, 3)
    return scene_of(pr.Mesh(np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3), indices))[0]


def points_above(count):
    return np.random.default_rng(3).uniform((-30, 1, 1), (299, 199, 9), (count, 3)).astype(np.float32)


def test_more_rays_than_are_sorted_at_once(floor):
    origins = points_above(2**22 + 1000)
    expected = np.where(origins[:, 0] >= 0, origins[:, 2], np.inf)
    np.testing.assert_allclose(floor.raycast_many(origins, DOWN, threads=3).distance, expected, rtol=1e-12)


def test_closest_points(floor):
    points = points_above(30_000)
    expected = np.maximum(points, 0) * (1, 1, 0)
    np.testing.assert_allclose(floor.closest_many(points).position, expected, atol=1e-9)


def test_rays_of_every_kind_give_what_small_batches_do():
    scene, _ = scene_of(pr.Mesh(*soup(100_000, size=0.01)))
    origins, directions = rays(30_000)
    limits = np.linspace(0, 6, len(origins))
    for i, value in enumerate([np.nan, np.inf, -np.inf, 1e300, 0]):
        origins[i::101, i % 3] = directions[i::103, i % 3] = directions[i::107] = value
    whole = scene.raycast_many(origins, directions, limits)
    parts = zip(*(np.split(array, 30) for array in (origins, directions, limits)), strict=True)
    assert whole.mask.sum() > 1000
    np.testing.assert_array_equal(whole.distance, np.hstack([scene.raycast_many(*part).distance for part in parts]))
