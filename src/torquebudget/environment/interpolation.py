"""Interpolation in tables, and in time for models that are slow to evaluate and slow to change."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from torquebudget.core.constants import DAY_S
from torquebudget.core.frames import Array, norm

_NODES_IN_BLOCK = 64
# A quintic goes through six nodes. This matrix takes their values to its coefficients, highest
# power first, in the share of the way from the third node to the fourth.
_QUINTIC = np.linalg.inv(np.vander(np.arange(-2.0, 4.0)))
# The largest sixth difference, over the value, that counts as smooth. A jump in the values shows
# tenfold in that difference, and leads the quintic astray by no more than its own size.
_SMOOTH = 2e-3


def cell(nodes: Array, value: Array) -> tuple[np.typing.NDArray[np.intp], Array]:
    """The node below each value, and the share of the way from it to the next."""
    place = np.interp(value, nodes, np.arange(len(nodes), dtype=float))
    below = np.minimum(np.floor(place), len(nodes) - 2.0)
    return below.astype(np.intp), place - below


def between_days(model: Callable[[Array], Array], time: Array, step_days: float) -> Array:
    """A function of days from J2000, taken as linear between nodes that are worked out once."""
    place = np.asarray(time) / (DAY_S * step_days)
    below = np.floor(place).astype(np.intp)
    first, last = int(below.min()) // _NODES_IN_BLOCK, (int(below.max()) + 1) // _NODES_IN_BLOCK
    nodes = np.concatenate([_block(model, step_days, block) for block in range(first, last + 1)])
    rows = below - first * _NODES_IN_BLOCK
    values = np.diff(nodes, axis=0).take(rows, axis=0)
    values *= (place - below).reshape(place.shape + (1,) * (nodes.ndim - 1))
    values += nodes.take(rows, axis=0)
    return np.asarray(values)


@lru_cache(maxsize=2048)
def _block(model: Callable[[Array], Array], step_days: float, block: int) -> Array:
    return model(np.add(block * _NODES_IN_BLOCK, np.arange(_NODES_IN_BLOCK)) * step_days)


def between_steps(model: Callable[[Array], Sequence[Array]], time: Array, step: float) -> Array:
    """A model at many close times, from its values every ``step`` seconds: to within 0.03 %.

    The model gives some quantities, each as ``(times, components)``, and the result has them
    side by side. The model itself is asked near both ends, and wherever it is not smooth.
    """
    first = np.ceil(time.min() / step)
    quantities = model(step * np.arange(first, time.max() // step + 1))
    nodes = np.hstack(quantities)
    is_smooth = np.zeros(len(nodes), dtype=bool)  # at each node
    is_smooth[3:-3] = np.all(
        [norm(np.diff(q, 6, axis=0)) <= _SMOOTH * norm(q[3:-3]) for q in quantities], axis=0
    )
    is_safe = is_smooth[2:-3] & is_smooth[3:-2]  # in each interval that has six nodes about it
    about = np.array([nodes[k : k + len(is_safe)] for k in range(6)])
    coefficients = np.einsum("pn,nic->pic", _QUINTIC, about)

    place = time / step - first - 2
    interval = np.clip(place.astype(np.intp), 0, len(is_safe) - 1)
    values = coefficients[0].take(interval, axis=0)
    share = (place - interval).repeat(nodes.shape[1]).reshape(values.shape)
    for coefficient in coefficients[1:]:
        values *= share
        values += coefficient.take(interval, axis=0)
    asked = ~is_safe[interval]
    values[asked] = np.hstack(model(time[asked]))
    return np.asarray(values)


def subdivided(time: Array, pieces: Array) -> Array:
    """Times that cut each step into at least its number of ``pieces``."""
    numbers = np.append(0, np.cumsum(np.maximum(np.ceil(pieces), 1)))
    return np.asarray(np.interp(np.arange(numbers[-1] + 1), numbers, time))
