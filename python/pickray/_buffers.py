"""Brings a mesh's arrays into forms that the extension reads."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _values as v
from ._values import Array

Topology = Literal["triangles", "lines", "points", "triangle_strip", "line_strip"]


class DrawRange(NamedTuple):
    """The part of the buffers that is drawn, as `DrawIndexed` takes it. It counts single indices, not rows."""

    index_count: int
    first_index: int = 0
    base_vertex: int = 0


class Geometry(NamedTuple):
    positions: Array
    origin: list[float]
    indices: Array | None
    range: DrawRange | None


def find_origin(points: Array) -> list[float]:
    """The place for floats to count from. It is zero unless the points are many times their extent from there."""
    if len(points) == 0 or np.can_cast(points.dtype, np.float32):
        return [0.0, 0.0, 0.0]
    # Any place among the points will do, so a sample will.
    sample = np.ascontiguousarray(points[:: len(points) // 512 + 1].T, np.float64)
    lower, upper = sample.min(axis=1).tolist(), sample.max(axis=1).tolist()
    if not all(abs(value) <= 1e30 for value in lower + upper):
        return [0.0, 0.0, 0.0]
    extent = max(high - low for low, high in zip(lower, upper, strict=True))
    middle = [(low + high) / 2 for low, high in zip(lower, upper, strict=True)]
    if extent < 1e-30:
        return [0.0 if float(np.float32(value)) == value else value for value in middle]
    # With few digits, so that subtracting it is exact.
    step = 2.0 ** (math.frexp(extent)[1] - 4)
    return [round(value / step) * step if abs(value) > 16 * extent else 0.0 for value in middle]


def _index_list(indices: ArrayLike, topology: Topology) -> Array:
    array = v.numeric(indices, "indices")
    corners = {"triangles": 3, "lines": 2, "points": 1}.get(topology)
    if array.ndim != 1 and array.shape[1:] != (corners,):
        rows = f"(n, {corners}) or " if corners else ""
        raise ValueError(f"indices of {topology} must have the shape {rows}(n,), not {array.shape}")
    return array


def _restarts(indices: Array, topology: Topology) -> Array:
    if not topology.endswith("strip"):
        return np.zeros(indices.shape, bool)
    return np.asarray(indices == (np.iinfo(indices.dtype).max if indices.dtype.kind == "u" else -1))


def check_indices(indices: ArrayLike, topology: Topology, vertex_count: int) -> None:
    array = _index_list(indices, topology)
    why = f"positions has {vertex_count} vertices, which count from 0"
    v.check_range(np.where(_restarts(array, topology), 0, array), "indices", vertex_count - 1, why=why)


def _read_range(positions: Array, indices: Array | None, topology: Topology, given: DrawRange) -> Geometry:
    """Converts only what the range names, into buffers that are otherwise never touched."""
    count = v.whole(given.index_count, "range.index_count", v.UINT32_MAX)
    first = v.whole(given.first_index, "range.first_index", v.UINT32_MAX)
    base = v.whole(given.base_vertex, "range.base_vertex", v.INT32_MAX, -(2**31))
    total = len(positions) if indices is None else indices.size
    if first + count > total:
        raise ValueError(f"range ends at {first + count}, but there are only {total} to draw")
    if indices is None:
        named = np.arange(first, first + count)
    else:
        drawn = indices.flat[first : first + count]
        restarts = _restarts(drawn, topology)
        v.check_range(np.where(restarts, 0, drawn), "the range's indices", v.UINT32_MAX - 1)
        named = drawn[~restarts].astype(np.int64)
        indices = np.empty(total, np.uint32)
        indices[first : first + count] = np.where(restarts, v.UINT32_MAX, drawn.astype(np.int64))
    named += base
    why = f"positions has {len(positions)} vertices"
    v.check_range(named, "with base_vertex, the range's indices", len(positions) - 1, why=why)

    points = positions[named]
    origin = find_origin(points)
    local = np.empty(positions.shape, np.float32)
    local[named] = v.packed(points - np.array(origin), np.float32)
    return Geometry(local, origin, indices, DrawRange(count, first, base))


def read_geometry(
    positions: ArrayLike, indices: ArrayLike | None, topology: Topology, drawn: DrawRange | None
) -> Geometry:
    points = v.numeric(positions, "positions", None, 3)
    numbers = None if indices is None else _index_list(indices, topology)
    if drawn is None and numbers is not None and numbers.size == 0:
        drawn = DrawRange(0)  # To the core, no indices mean all the vertices in order.
    if drawn is not None:
        return _read_range(points, numbers, topology, DrawRange(*drawn))

    if numbers is not None:
        if topology.endswith("strip") or numbers.dtype.kind == "f":
            check_indices(numbers, topology, len(points))
            numbers = v.packed(np.where(_restarts(numbers, topology), -1, numbers.astype(np.int64)), np.uint32)
        elif numbers.dtype.itemsize == 8:
            numbers = v.packed(numbers, numbers.dtype.newbyteorder("=")).view(np.int64)
        else:
            numbers = v.packed(numbers, numbers.dtype.newbyteorder("="))
        numbers = numbers.reshape(-1)
    return Geometry(v.floats(points), find_origin(points), numbers, None)


def fractions(array: Array) -> Array:
    """Unsigned 8- and 16-bit numbers stay, to be taken as normalised. The rest become floats."""
    is_normalised = array.dtype.kind == "u" and array.dtype.itemsize <= 2
    return v.packed(array, array.dtype.newbyteorder("=") if is_normalised else np.float32)


def alphas(value: ArrayLike, name: str, dimensions: int) -> Array:
    array = np.asarray(value)
    array = v.numeric(array.astype(np.float32) if array.dtype == bool else array, name)
    if array.shape[dimensions:] == (4,):
        array = array[..., 3]
    if array.ndim != dimensions:
        raise ValueError(f"{name} must have {dimensions} dimensions, or one more of 4 channels, not {array.shape}")
    return fractions(array)


def read_skin(joints: ArrayLike | None, weights: ArrayLike | None) -> tuple[Array | None, Array | None]:
    if joints is None and weights is None:
        return None, None
    if joints is None or weights is None:
        raise ValueError("joints and weights must be given together")
    shares = fractions(v.numeric(weights, "weights", None, None))
    numbers = v.numeric(joints, "joints", *shares.shape)
    if not 1 <= shares.shape[1] <= 8:
        raise ValueError(f"joints has {shares.shape[1]} influences for each vertex, not 1 to 8")
    numbers = v.wholes(np.where(shares == 0, 0, numbers), "joints", most=65535)  # Unused places often hold -1.
    padding = (0, 0), (0, -shares.shape[1] % 4)
    return np.pad(numbers, padding), np.pad(shares, padding)
