"""What a source of torque declares, and what it is given to work with.

Every run imports the sources, so they import nothing heavy until their signed torque is asked for.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from torquebudget.core.frames import Array
from torquebudget.formulas.steps import Workings

if TYPE_CHECKING:
    from torquebudget.analysis.flight.spacecraft import Spacecraft
    from torquebudget.environment.conditions import Conditions


class Exposure(NamedTuple):
    """A spacecraft in some conditions, with the directions that matter in its body axes."""

    craft: "Spacecraft"
    conditions: "Conditions"
    end_of_life: bool
    nadir: Array
    sun: Array
    flow: Array  # the direction of travel through the air
    field: Array  # T


class Load(NamedTuple):
    """In body axes: a wrench, which is a force and then its torque; or else a torque alone.

    A force turns the spacecraft more if its centre of mass is not where the case puts it. A load
    that names a ``field`` grows with any dipole whose direction the case leaves open.
    """

    values: Array
    field: Array | None = None

    @property
    def torque(self) -> Array:
        return self.values[..., -3:]

    @property
    def force(self) -> Array | None:
        return self.values[..., :3] if self.values.shape[-1] == 6 else None

    def take(self, rows: slice | np.typing.NDArray[np.bool_]) -> "Load":
        """Some rows of the first axis."""
        return Load(self.values[rows], None if self.field is None else self.field[rows])

    @classmethod
    def pushing(cls, direction: Array, size: Array) -> "Load":
        """A force against a direction, through the centre of mass as the case gives it."""
        force = -size[..., None] * direction
        return cls(np.concatenate([force, np.zeros_like(force)], axis=-1))


class Allowance(NamedTuple):
    """Two steps that the demands add to a closed form: to its peak, and to what it sustains."""

    peak: str
    steady: str


class Source(NamedTuple):
    """``bound`` holds the steps of its worst case. The one named as ``key`` gives it, in N m."""

    key: str
    label: str
    colour: str  # in charts, as RRGGBB
    bound: Workings
    load: Callable[[Exposure], Load | None]  # None where it does not act
    allowances: tuple[Allowance, ...] = ()
    reads: tuple[str, ...] = ()  # fields of the case that ``load`` takes from `Spacecraft.given`
    follows_activity: bool = False  # true if it reads the air: its density, its heat or its wind
    follows_age: bool = False
    is_present: Callable[["Spacecraft"], bool] = lambda craft: True  # if not, results leave it out
