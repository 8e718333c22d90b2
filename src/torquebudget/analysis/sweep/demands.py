"""A sweep's demands, from what its searches find and from flights with torquers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

import numpy as np

from torquebudget.analysis.actuators.torquers import detumble_field
from torquebudget.analysis.flight.mission import Mission
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.sweep import by_mode, closed_loop
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.checks import sweep_checks
from torquebudget.analysis.sweep.findings import Findings
from torquebudget.analysis.sweep.modes import SEARCH_STEPS, Worst, worst_of
from torquebudget.analysis.sweep.momentum import dumping_rate, weights
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.result import Demand, Sweep
from torquebudget.case.tables import Mode
from torquebudget.core.threads import shared_map

_RIVALS = 3  # ways of pointing that are flown with torquers, at most


@lru_cache(maxsize=32)
def sweep_of(
    mission: Mission, craft: Spacecraft, modes: tuple[Mode, ...], interval: float, fineness: int
) -> Sweep:
    found = Findings(mission, craft, modes, interval, fineness)
    rows = [found.row(place) for place in found.places]
    stored = worst_of(found.of_orbits, kinds.STORED)
    wheel_torque = found.demand(worst_of(found.of_instants + found.of_orbits, kinds.WHEEL_TORQUE))
    rivals = list(_rivals(found.of_orbits)) if mission.body.field else []
    flights = closed_loop.flown(map(found.replay, rivals), interval, stored.value)
    dumps = mission.period, interval, wheel_torque.value
    rates = [float(dumping_rate(r.secular_momentum, r.cyclic_momentum, *dumps)) for r in rows]

    wheel_momentum = found.demand(stored)
    unaided_torque = found.demand(worst_of(found.of_instants, kinds.WHEEL_TORQUE))
    holding_dipole = no_torquers = replace(wheel_momentum, value=0.0)  # where they have no field
    if mission.body.field:
        holding_dipole = found.demand(worst_of(found.of_instants, kinds.HOLDING_DIPOLE))

    def dumped(figure: str) -> Demand:
        if not flights:
            return no_torquers
        worst = max(flights, key=attrgetter(figure))
        return found.described(getattr(worst, figure), worst.scenario)

    def of_mode(index: int) -> dict[str, float]:
        mode = modes[index]
        own = by_mode.demands(found.of_instants, found.of_orbits, (rivals, flights), index, mode)
        own_rates = (rate for rate, row in zip(rates, rows, strict=True) if row.mode == mode.name)
        return own | {"secular_rate": max(own_rates)}

    searched = sorted(set(found.searched_as))
    by_searched = dict(zip(searched, shared_map(of_mode, searched), strict=True))
    names = wheel_momentum.mode, wheel_momentum.activity, wheel_momentum.life
    return Sweep(
        rows=tuple(rows),
        peak_torque=found.demand(worst_of(found.of_instants + found.of_orbits, kinds.TOTAL)),
        secular_momentum=found.demand(worst_of(found.of_orbits, kinds.SECULAR)),
        unaided_torque=unaided_torque,
        holding_dipole=holding_dipole,
        spin_dipole=max(_spin_dipoles(found.of_instants), default=0.0),
        wheel_torque=wheel_torque,
        wheel_momentum=wheel_momentum,
        torquer_dipole=dumped("dipole"),
        dumped_torque=dumped("wheel_torque"),
        dumped_momentum=dumped("momentum"),
        secular_rate=max(rates),
        driving_orbit=found.replay(stored).driving_orbit(names),
        dumping_field=_dumping_field(mission, craft) if mission.body.field else 0.0,
        checks=tuple(sweep_checks(mission, modes)),
        by_mode={mode: by_searched[n] for mode, n in zip(modes, found.searched_as, strict=True)},
        candidates=tuple(found.candidates),
    )


def _spin_dipoles(found: list[Worst]) -> Iterator[float]:
    spinning = (worst for worst in found if worst.figures.craft.spin_axis is not None)
    return (worst.value for worst in spinning if worst.figure == kinds.HOLDING_DIPOLE)


def _rivals(found: list[Worst]) -> Iterator[Worst]:
    """The cases that could ask most of torquers, or of the wheels while torquers dump."""
    for figure in by_mode.FLOWN:
        ranked = sorted((w for w in found if w.figure == figure), key=attrgetter("value"))
        by_way = {(worst.mode, int(worst.setting.pointing[0])): worst for worst in ranked}
        leaders = sorted(by_way.values(), key=attrgetter("value"))[-_RIVALS:]
        yield from (w for w in leaders if w.value >= by_mode.RIVAL_SHARE * ranked[-1].value)


def _dumping_field(mission: Mission, craft: Spacecraft) -> float:
    airless = replace(mission, environment=replace(mission.environment, has_air=False))
    orbits = Orbits(airless).sampled(SEARCH_STEPS)
    path = orbits.path(orbits.scattered(48))
    field = airless.environment.field_and_air(path, np.zeros(3))[0]
    return detumble_field(craft.torquer_field(field), weights(path.time))
