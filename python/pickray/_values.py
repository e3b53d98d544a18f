"""Turns what users write into the plain values that the extension takes, and names what is wrong with the rest."""

import operator
import os
from collections.abc import Callable
from typing import Any, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
T = TypeVar("T")

UINT32_MAX = 2**32 - 1
INT32_MAX = 2**31 - 1
UINT64_MAX = 2**64 - 1


def numeric(value: ArrayLike, name: str, *shape: int | None) -> Array:
    """An array of real numbers, perhaps the user's own. With a `shape`, None stands for any length."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and value is not None:
            array = np.array(array.tolist())
    except ValueError as error:
        raise ValueError(f"{name} is not a regular array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if shape and array.shape != shape:
        if array.shape == (0,) and shape[0] is None:
            return array.reshape([length or 0 for length in shape])
        if array.ndim != len(shape) or any(
            wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        ):
            wanted = str(shape).replace("None", "n")
            raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array


def packed(array: Array, dtype: Any) -> Array:
    """The same numbers, contiguous, aligned and in the machine's byte order. It copies only if it has to."""
    with np.errstate(over="ignore"):  # What overflows is refused by name, as not finite.
        result: Array = np.require(array, dtype, ["C", "A", "E"])
    return result


def floats(array: Array) -> Array:
    """The array as float32 if that holds its type, and otherwise as float64."""
    return packed(array, np.float32 if np.can_cast(array.dtype, np.float32) else np.float64)


def doubles(value: ArrayLike, name: str, *shape: int | None) -> bytes:
    return packed(numeric(value, name, *shape), np.float64).tobytes()


def vector(value: ArrayLike, name: str, length: int = 3) -> list[float]:
    result: list[float] = numeric(value, name, length).astype(np.float64).tolist()
    return result


def matrix(value: ArrayLike | None, name: str) -> list[float]:
    """Row by row. None is the identity, and three rows stand for an affine matrix."""
    if value is None:
        return [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]
    array = numeric(value, name)
    if array.shape not in ((4, 4), (3, 4)):
        raise ValueError(f"{name} must have the shape (4, 4) or (3, 4), not {array.shape}")
    result: list[float] = array.astype(np.float64).ravel().tolist()
    return result if len(result) == 16 else [*result, 0.0, 0.0, 0.0, 1.0]


def matrices(value: ArrayLike, name: str) -> bytes:
    array = numeric(value, name)
    if array.shape[1:] == (3, 4):
        array = np.concatenate([array, np.broadcast_to([0, 0, 0, 1], (len(array), 1, 4))], axis=1)
    return doubles(array, name, None, 4, 4)


def to_matrix(rows: list[float]) -> Floats:
    return np.array(rows).reshape(4, 4)


def unpack(data: bytes, dtype: Any, *shape: int) -> Array:
    return np.frombuffer(data, dtype).reshape(-1, *shape).copy()


def whole(value: Any, name: str, most: int = UINT64_MAX, least: int = 0) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}, which is not from {least} to {most}")
    return number


def check_range(array: Array, name: str, most: int, least: int = 0, why: str = "") -> None:
    """Names the first element that is not a whole number from `least` to `most`."""
    if array.size == 0 or (array.dtype.kind != "f" and least <= int(array.min()) and int(array.max()) <= most):
        return
    values = array.astype(np.float64)
    bad = ~((values >= least) & (values <= most) & (np.floor(values) == values))
    if bad.any():
        place = tuple(int(i) for i in np.argwhere(bad)[0])
        why = why or f"it must be a whole number from {least} to {most}"
        raise ValueError(f"{name}{list(place)} is {array[place]}, which is out of range: {why}")


def wholes(value: ArrayLike, name: str, *shape: int | None, most: int = UINT32_MAX) -> Array:
    array = numeric(value, name, *shape)
    check_range(array, name, most)
    return packed(array, np.uint32)


def ids(objects: Any, name: str) -> bytes:
    # Not through `np.asarray`, which makes floats of a list with both small and large integers.
    if isinstance(objects, np.ndarray) and objects.dtype == np.uint64:
        return objects.tobytes()
    return np.array([whole(each, f"an element of {name}") for each in objects], np.uint64).tobytes()


def size(value: float, name: str) -> float:
    number = float(value)
    if not 0 <= number < np.inf:
        raise ValueError(f"{name} is {number}, but must be finite and not negative")
    return number


def limit(value: float, name: str) -> float:
    number = float(value)
    if np.isnan(number):
        raise ValueError(f"{name} is not a number")
    return number


def choice(value: str, name: str, names: Any) -> int:
    """The number of the enumerator that `value` names. The `Literal` lists them in the order of the C++ ones."""
    options = get_args(names)
    if value not in options:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(map(repr, options))}")
    return options.index(value)


def name_of(number: int, names: Any) -> Any:
    return get_args(names)[number]


def instance(value: Any, name: str, kind: type[T]) -> T:
    if not isinstance(value, kind):
        package = "" if kind.__module__ == "builtins" else "pickray."
        raise TypeError(f"{name} must be a {package}{kind.__name__}, not {type(value).__name__}")
    return value


def made(native: T, kinds: Any, advice: str) -> T:
    """For the constructor of a class that users do not call."""
    if not isinstance(native, kinds):
        raise TypeError(advice)
    return native


def function(value: Callable[..., Any] | None, name: str) -> None:
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be callable, not {type(value).__name__}")


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole(threads, "threads", INT32_MAX, 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def show(values: ArrayLike) -> str:
    return "(" + ", ".join(f"{value:.10g}" for value in np.ravel(values)) + ")"


def is_id(value: Any) -> bool:
    return isinstance(value, int | np.integer) and 0 <= int(value) <= UINT64_MAX
