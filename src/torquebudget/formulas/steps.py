"""A calculation as a list of named steps, which NumPy can evaluate and a workbook can show.

A step is a function simple enough for `formula` to spell. Its arguments name the cells that it
reads: earlier steps, checked inputs (``rho_si``) and figures that Python supplies. An
argument may also be a plain number, or a dict of arguments or of tuples of them, which the step
loops over.
"""

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from torquebudget.formulas.spelling import constants, formula, parameters, standalone

Body = TypeVar("Body", bound=Callable[..., Any])
Argument = str | float | Mapping[str, Any]
Reader = Callable[[Any], Iterable[Any]]
UNSHOWN = "Margins"  # the section of steps that have a place of their own in a workbook, or none


class Step(NamedTuple):
    name: str
    label: str
    unit: str
    section: str
    body: Callable[..., Any]
    arguments: tuple[Argument, ...]
    read: Reader  # the arguments' values, from the cells

    @property
    def cells(self) -> list[str]:
        """Every cell that it reads."""
        found: list[str] = []
        substituted(self.arguments, found.append)
        return found

    @property
    def formula(self) -> str:
        return formula(self.body, self._by_parameter)

    def formula_at(self, address: Callable[[str], str]) -> str:
        """For a place in a workbook where the cells and the constants have no names."""
        return standalone(self.body, substituted(self._by_parameter, address))

    @property
    def constants(self) -> dict[str, float]:
        """Every module constant that its formula names."""
        return constants(self.body, self._by_parameter)

    @property
    def _by_parameter(self) -> dict[str, Argument]:
        return dict(zip(parameters(self.body), self.arguments, strict=True))


@dataclass
class Workings:
    """Steps in the order that they are worked out. Set ``section`` before a run of them."""

    section: str = ""
    steps: list[Step] = field(default_factory=list)

    def __getitem__(self, name: str) -> Step:
        return {step.name: step for step in self.steps}[name]

    def add(
        self, name: str, label: str, unit: str, body: Callable[..., Any], *cells: Argument
    ) -> None:
        """A step that gives ``cells`` to ``body``, in order."""
        self.steps.append(Step(name, label, unit, self.section, body, cells, _reader(cells)))

    def set_aside(self, name: str, new_name: str) -> Step:
        """Rename a step that none reads yet, so that a later one can take its name."""
        step = self[name]
        self.steps[self.steps.index(step)] = step._replace(name=new_name, section=UNSHOWN)
        return step

    def include(self, other: "Workings") -> None:
        """Another's steps, in the present section."""
        self.steps += [step._replace(section=self.section) for step in other.steps]

    def step(self, label: str, unit: str = "") -> Callable[[Body], Body]:
        """A step named as the function is, whose parameters are named as the cells are."""

        def declare(body: Body) -> Body:
            self.add(body.__name__, label, unit, body, *parameters(body))
            return body

        return declare


def evaluate(steps: Iterable[Step], cells: MutableMapping[str, Any]) -> None:
    """Add each step's value to ``cells``, which may hold arrays."""
    # Both arms of a choice are worked out, and the one not taken may divide by zero.
    with np.errstate(divide="ignore", invalid="ignore"):
        for step in steps:
            value = step.body(*step.read(cells))
            cells[step.name] = value[()] if type(value) is np.ndarray else value


def _reader(arguments: tuple[Argument, ...]) -> Reader:
    if all(isinstance(cell, str) for cell in arguments):  # most steps, and several times quicker
        return itemgetter(*arguments) if len(arguments) > 1 else partial(_read_names, arguments)
    return partial(_read, arguments)


def _read_names(names: tuple[Any, ...], cells: Mapping[str, Any]) -> Iterable[Any]:
    return map(cells.__getitem__, names)


def _read(arguments: tuple[Argument, ...], cells: Mapping[str, Any]) -> Any:
    return substituted(arguments, cells.__getitem__)


def substituted(arguments: Any, value_of: Callable[[str], Any]) -> Any:
    """The same tuples and dicts, with something else in the place of each cell's name."""
    if type(arguments) is tuple:
        return tuple(
            [value_of(a) if type(a) is str else substituted(a, value_of) for a in arguments]
        )
    if type(arguments) is dict:
        return {
            key: value_of(one) if type(one) is str else substituted(one, value_of)
            for key, one in arguments.items()
        }
    return arguments


def following_from(steps: list[Step], changed: Iterable[str]) -> list[Step]:
    """Only the steps that depend on the cells ``changed``."""
    moved, found = set(changed), []
    for step in steps:
        if not moved.isdisjoint(step.cells):
            moved.add(step.name)
            found.append(step)
    return found


def leading_to(steps: list[Step], wanted: Iterable[str]) -> list[Step]:
    """Only the steps that ``wanted`` depend on."""
    needed = set(wanted)
    for step in reversed(steps):
        if step.name in needed:
            needed.update(step.cells)
    return [step for step in steps if step.name in needed]
