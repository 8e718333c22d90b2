"""The signed torque from each source, given the conditions and the attitude.

The sweep, the drift, the flight and the comparisons with Basilisk all come through `torques`.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.sources import OF_THE_AIR, SOURCES
from torquebudget.analysis.flight.sources.source import Exposure, Load, Source
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.flight.vectors import in_body_axes
from torquebudget.core.climbing import Mask
from torquebudget.core.frames import Array, turn_about
from torquebudget.environment.conditions import Conditions


class Torques(NamedTuple):
    """The load of each source, and the magnetic field that disturbs; all in body axes."""

    loads: dict[str, Load | None]  # None for a source that is present, but does not act here
    field: Array

    @property
    def acting(self) -> dict[str, Load]:
        return {key: load for key, load in self.loads.items() if load}

    @property
    def by_source(self) -> dict[str, Array]:
        nothing = np.zeros(self.field.shape)
        return {key: load.torque if load else nothing for key, load in self.loads.items()}

    def moved(self, dipole: Array, offset: Array) -> "Torques":
        """With this much more dipole, and with the centre of mass moved by ``offset``."""
        loads = {key: load._replace(values=load.values.copy()) for key, load in self.acting.items()}
        for load in loads.values():
            if load.force is not None:
                load.torque[...] += np.cross(load.force, offset)
            if load.field is not None:
                load.torque[...] += np.cross(dipole, load.field)
        return Torques(self.loads | loads, self.field)

    def in_other_air(
        self, craft: Spacecraft, met: Conditions, attitude: Array, end_of_life: bool
    ) -> "Torques":
        """In conditions that differ only in the air, as they do in another wind."""
        return self.but_for(torques(craft, met, attitude, end_of_life, OF_THE_AIR))

    def but_for(self, some: "Torques") -> "Torques":
        """With the loads of some sources replaced."""
        return Torques(self.loads | some.loads, self.field)

    def take(self, rows: slice | Mask) -> "Torques":
        """Some rows of the first axis."""
        loads = {key: load and load.take(rows) for key, load in self.loads.items()}
        return Torques(loads, self.field[rows])

    @property
    def wrench(self) -> Array:
        """Of all the sources together."""
        wrench = np.zeros((*self.field.shape[:-1], 6))
        for load in self.acting.values():
            if load.force is not None:
                wrench += load.values
        couples = (load.torque for load in self.acting.values() if load.force is None)
        wrench[..., 3:] += reduce(np.add, couples)
        return wrench

    @property
    def total(self) -> Array:
        return self.wrench[..., 3:]


def torques(
    craft: Spacecraft,
    conditions: Conditions,
    inertial_from_body: Array,
    end_of_life: bool = False,
    sources: Iterable[Source] = SOURCES.values(),
) -> Torques:
    """``inertial_from_body`` is a matrix for each of the conditions, or one for them all."""
    nadir, sun, flow, field = in_body_axes(conditions, inertial_from_body)
    met = Exposure(craft, conditions, end_of_life, nadir, sun, flow, craft.disturbing_field(field))
    present = [source for source in sources if source.is_present(craft)]
    loads = _loads(met, present) if craft.spin_axis is None else _over_a_turn(met, present)
    return Torques(loads, met.field)


def _loads(met: Exposure, sources: list[Source]) -> dict[str, Load | None]:
    return {source.key: source.load(met) for source in sources}


def _over_a_turn(met: Exposure, sources: list[Source]) -> dict[str, Load | None]:
    """The mean loads on a spinning body, in axes that do not spin with it."""
    count = met.craft.spin_phases
    turns = turn_about(np.array(met.craft.spin_axis), 2 * np.pi * np.arange(count) / count)
    conditions = Conditions(*(np.broadcast_to(x, (count, *np.shape(x))) for x in met.conditions))
    seen = {
        name: (getattr(met, name).reshape(-1, 3) @ turns).reshape(count, *met.nadir.shape)
        for name in ("nadir", "sun", "flow", "field")
    }

    def mean(load: Load) -> Load:
        despun = load.values.reshape(count, -1, 3) @ turns.swapaxes(1, 2)
        field = None if load.field is None else met.field
        return Load(despun.mean(axis=0).reshape(load.values.shape[1:]), field)

    loads = _loads(met._replace(conditions=conditions, **seen), sources)
    return {key: load and mean(load) for key, load in loads.items()}
