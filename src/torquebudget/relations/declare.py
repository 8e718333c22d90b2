"""``@relation``: a plain NumPy function, made into a checked and self-describing one."""

import functools
import inspect
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from torquebudget.core.errors import InputError
from torquebudget.core.quantity import Choice, Depending, Numeric, Quantity

Params = ParamSpec("Params")
Result = TypeVar("Result")


class Argument(NamedTuple):
    name: str
    quantity: Quantity
    default: float | str | None

    def settled(self, choices: Mapping[str, Any]) -> "Argument":
        """With the range that it has once these choices are made, by their arguments' names."""
        if not isinstance(self.quantity, Depending):
            return self
        return self._replace(quantity=dict(self.quantity.kinds)[choices[self.quantity.on]])


class Relation(Generic[Params, Result]):
    """Call it for a checked result. ``body`` is the bare equation, for inputs known to be good.

    ``returns`` is the result's `Quantity`, or one for each key where the result is a dict.
    """

    def __init__(self, cell_name: str, body: Callable[Params, Result]) -> None:
        functools.update_wrapper(self, body)
        self._signature = inspect.signature(body)
        self.cell_name = cell_name
        self.name = body.__name__
        self.body = body
        self.summary = (inspect.getdoc(body) or "").split("\n\n")[0].replace("\n", " ")
        self.returns: Quantity | Mapping[str, Quantity]
        self.returns = self._signature.return_annotation.__metadata__[0]
        self.arguments = tuple(
            Argument(
                p.name, p.annotation.__metadata__[0], None if p.default is p.empty else p.default
            )
            for p in self._signature.parameters.values()
            if p.kind != p.KEYWORD_ONLY
        )
        self.choices = [a for a in self.arguments if isinstance(a.quantity, Choice)]

    def __call__(self, *args: Params.args, **kwargs: Params.kwargs) -> Result:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        index, given = _aligned(bound.arguments)
        chosen = {a.name: _chosen(a, given[a.name]) for a in self.choices}
        values = [
            chosen.get(a.name) or _checked(a.settled(chosen), given[a.name]) for a in self.arguments
        ]
        shape = self._common_shape(values)
        body: Callable[..., Any] = self.body
        try:
            with np.errstate(over="raise", divide="raise", invalid="raise", under="ignore"):
                result = body(*values)
        except FloatingPointError:
            raise InputError(
                f"{self.name} overflows for these arguments. Check their units."
            ) from None
        dressed: Any = (
            {key: _dressed(value, shape, index, key) for key, value in result.items()}
            if isinstance(result, dict)
            else _dressed(result, shape, index, self.name)
        )
        return dressed  # type: ignore[no-any-return]

    def _common_shape(self, values: list[Numeric]) -> tuple[int, ...]:
        shapes = {np.shape(value) for value in values}
        try:
            return np.broadcast_shapes(*shapes) if len(shapes) > 1 else shapes.pop()
        except ValueError:
            pairs = zip(self.arguments, values, strict=True)
            listed = ", ".join(f"{a.name} {x.shape}" for a, x in pairs if np.shape(x))
            raise InputError(f"The arrays' shapes do not match: {listed}.") from None

    def __reduce__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<relation {self.name}({', '.join(a.name for a in self.arguments)})>"


RELATIONS: dict[str, Relation[..., Any]] = {}  # by cell name, in order of declaration


def relation(cell_name: str) -> Callable[[Callable[Params, Result]], Relation[Params, Result]]:
    """Declare a closed form. Its body holds assignments and one ``return``, with no branches."""

    def declare(body: Callable[Params, Result]) -> Relation[Params, Result]:
        declared = Relation(cell_name, body)
        RELATIONS[cell_name] = declared
        return declared

    return declare


def _aligned(given: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The first Series among the arguments, and the arguments with all Series in its order."""
    series = {name: value for name, value in given.items() if hasattr(value, "to_frame")}
    first = next((value for value in series.values() if hasattr(value, "reindex_like")), None)
    for name, value in series.items():
        if first is None or not hasattr(value, "reindex_like") or value.index.equals(first.index):
            continue
        unique = value.index.is_unique and first.index.is_unique
        if not unique or len(value.index.symmetric_difference(first.index)):
            raise InputError(f"{name} is a Series whose index differs from the other arguments'.")
        given[name] = value.reindex_like(first)
    return first, given


def _chosen(argument: Argument, value: Any) -> str:
    name, quantity, _ = argument
    assert isinstance(quantity, Choice)
    if word := quantity.named(value):
        return word
    raise InputError(quantity.refusal(name, value))


def _checked(argument: Argument, value: Any) -> Numeric:
    """``value`` as float64, or an error that names its first bad element."""
    name, quantity, _ = argument
    low, high = quantity.interval
    if isinstance(value, float) and low < value < high:
        return np.float64(value)
    if isinstance(value, np.ma.MaskedArray):
        value = np.where(np.ma.getmaskarray(value), np.nan, value.data.astype(object))
    # A list goes by way of objects, or NumPy would turn a True among numbers into 1.
    array = np.asarray(value, dtype=object if isinstance(value, list | tuple) else None)

    def refuse(position: int, element: object) -> InputError:
        where = [int(i) for i in np.unravel_index(position, array.shape)] if array.ndim else ""
        return InputError(quantity.refusal(f"{name}{where}", element))

    if array.dtype.kind not in "fiu":
        for position, element in enumerate(array.ravel().tolist()):
            is_number = isinstance(element, Real) and not isinstance(element, bool)
            if (
                not is_number
                or array.dtype.kind != "O"
                or abs(element) > np.finfo(float).max.item()
            ):
                raise refuse(position, element)
    array = array.astype(np.float64, copy=False)
    if array.size and not _is_between(array, low, high):
        position = int(np.argmin(quantity.allows(array)))
        raise refuse(position, float(array.flat[position]))
    return array[()]


def _is_between(array: NDArray[np.float64], low: float, high: float) -> bool:
    """Read as unsigned integers, floats from 0 up keep their order, and all others come after them.

    So where 0 is allowed, one pass over the array can pass it. For a product, a pass is half the
    cost of the operation itself.
    """
    if low < 0 < high and array.view(np.uint64).max() < np.float64(high).view(np.uint64):
        return True
    return bool(array.min() > low and array.max() < high)


def _dressed(value: Numeric, shape: tuple[int, ...], series: Any, name: str) -> Numeric:
    """A result as the same kind of thing that the arguments were."""
    if not shape:
        return value.item() if isinstance(value, np.generic | np.ndarray) else value
    if np.shape(value) != shape:
        value = np.broadcast_to(value, shape).copy()
    if series is None or shape != series.shape:
        return value
    return type(series)(value, index=series.index, name=name, copy=False)
