"""The orbit sweep: the worst torques and momentum that a case's modes meet in its mission."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import product
from operator import attrgetter, call

import numpy as np

from torquebudget.analysis.actuators.torquers import detumble_field
from torquebudget.analysis.flight.mission import Mission, mission_of
from torquebudget.analysis.flight.modes import covered_modes, first_alike
from torquebudget.analysis.flight.repeats import repeats_of
from torquebudget.analysis.flight.scenario import Scenario
from torquebudget.analysis.flight.sources import SOURCES
from torquebudget.analysis.flight.spacecraft import SEARCH_PHASES, Spacecraft, spacecraft_of
from torquebudget.analysis.sweep import by_mode, closed_loop
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.checks import sweep_checks
from torquebudget.analysis.sweep.manoeuvres import ManoeuvreOrbits
from torquebudget.analysis.sweep.modes import SEARCH_STEPS, Group, Key, Worst, key_of, worst_of
from torquebudget.analysis.sweep.momentum import dumping_rate, weights
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.replay import Replay
from torquebudget.analysis.sweep.result import (
    LIVES,
    WHOLE_LIFE,
    Candidates,
    Demand,
    Sweep,
    SweepRow,
)
from torquebudget.analysis.sweep.search.turns import with_flips
from torquebudget.analysis.sweep.timeline import spaces
from torquebudget.case.model import Case
from torquebudget.case.pointing.frames import Pointing
from torquebudget.case.tables import Mode
from torquebudget.core.errors import located
from torquebudget.core.threads import shared_map
from torquebudget.environment import clock

Place = tuple[int, int, int]  # mode, activity, life
_ROUNDING = 1e-13  # of mu I / r^3: what is left of a gravity gradient that is truly zero
_RIVALS = 3  # ways of pointing that are flown with torquers, at most


def sweep(case: Case, fineness: int = 1) -> Sweep:
    """For a case with parts and an orbit plane.

    ``fineness`` multiplies the steps in an orbit, the orbits surveyed, the attitudes tried in each
    and the climbers kept. It is there to show that 1 is enough.
    """
    mission = mission_of(case)
    interval = case.dump_interval or mission.period
    modes = covered_modes(case)
    remembered = _sweep(mission, spacecraft_of(case), modes, float(interval), fineness)
    # A caller may write into the result. The modes, which may hold a long table, are frozen.
    return deepcopy(remembered, {id(mode): mode for mode in modes})


@lru_cache(maxsize=32)
def _sweep(
    mission: Mission, craft: Spacecraft, modes: tuple[Mode, ...], interval: float, fineness: int
) -> Sweep:
    found = _Findings(mission, craft, modes, interval, fineness)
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


class _Findings:
    """The worst cases of all the modes, and the rows that they are reported in."""

    def __init__(
        self,
        mission: Mission,
        craft: Spacecraft,
        modes: tuple[Mode, ...],
        interval: float,
        fineness: int,
    ) -> None:
        self._modes, self._activities, self._craft = modes, mission.activities, craft
        self._lives = LIVES if craft.surfaces and craft.surfaces.ages else (WHOLE_LIFE,)
        self._rounding = float(
            _ROUNDING * mission.body.mu / mission.perigee_radius**3 * np.max(craft.inertia)
        )
        self._has_air = mission.environment.has_air
        self.searched_as = first_alike(modes)

        self.of_instants: list[Worst] = []
        self.of_orbits: list[Worst] = []
        self._by_row: dict[Key, Worst] = {}
        self._eclipse: dict[int, float] = {}
        self.candidates: list[Candidates] = []
        for group in groups(mission, craft, modes, interval, fineness):
            (peaks, instants), (momenta, orbits) = shared_map(call, [group.peaks, group.momenta])
            members = group.pointings
            self.candidates += [instants, orbits]
            self.of_instants += peaks
            self.of_orbits += momenta
            # A timeline's mode is in two groups: for its own dates, and for its repeats.
            earlier = [worst for key, worst in self._by_row.items() if key[0] in members]
            self._by_row |= group.by_row(earlier + peaks + momenta)
            eclipse = group.eclipse_fraction()
            self._eclipse |= {mode: max(eclipse, self._eclipse.get(mode, 0.0)) for mode in members}

    @property
    def places(self) -> list[Place]:
        modes, activities, lives = map(len, (self._modes, self._activities, self._lives))
        return list(product(range(modes), range(activities), range(lives)))

    def row(self, place: Place) -> SweepRow:
        mode, activity, life = place
        searched = self.searched_as[mode]

        def value(figure: int) -> float:
            return self._by_row[key_of(searched, activity * self._has_air, life, figure)].value

        peaks = {
            key: value(figure)
            for figure, (key, source) in enumerate(SOURCES.items())
            if source.is_present(self._craft)
        }
        if peaks["gravity_gradient"] <= self._rounding:
            peaks["gravity_gradient"] = 0.0
        return SweepRow(
            self._modes[mode].name, self._activities[activity].name, self._lives[life],
            self._eclipse[searched], value(kinds.SECULAR), value(kinds.CYCLIC),
            peaks | {"total": value(kinds.TOTAL)},
        )  # fmt: skip

    def replay(self, worst: Worst) -> Replay:
        return Replay(worst, self._modes[worst.mode])

    def demand(self, worst: Worst) -> Demand:
        return self.described(worst.value, self.replay(worst).scenario)

    def described(self, value: float, scenario: Scenario) -> Demand:
        names = scenario.mode.name, scenario.activity.name, self._lives[scenario.end_of_life]
        return Demand(value, *names, clock.date_of(scenario.placement.time), scenario)


def groups(
    mission: Mission, craft: Spacecraft, modes: tuple[Mode, ...], interval: float, fineness: int = 1
) -> Iterator[Group]:
    """The modes, in the groups that are searched together."""
    activities = len(mission.activities) if mission.environment.has_air else 1
    lives = len(LIVES) if craft.surfaces and craft.surfaces.ages else 1
    for orbits, members in _by_orbits(mission, modes):
        ways = {index: with_flips(own, craft.hinges) for index, own in members.items()}
        flown = craft.flown_in(next(iter(members.values()))[0], SEARCH_PHASES)
        yield Group(orbits, flown, ways, interval, activities, lives, fineness)


def _by_orbits(
    mission: Mission, modes: tuple[Mode, ...]
) -> Iterator[tuple[Orbits, dict[int, tuple[Pointing, ...]]]]:
    """The modes' ways of pointing, by the orbits that they fly.

    A mode has orbits of its own if it is a timeline, makes manoeuvres or spins. Of modes that hold
    the body alike, only the first is searched.
    """
    start = clock.date_of(mission.start)
    ways = {index: mission.ways(modes[index]) for index in sorted(set(first_alike(modes)))}
    if shared := {index: own for index, own in ways.items() if own[0].is_plain}:
        yield Orbits(mission), shared
    for index, own in ways.items():
        if timeline := own[0].timeline:
            with located(modes[index].file.path.name):
                first = np.clip(timeline.dates(start)[0], -1e10, 1e10)
                clock.require_reachable(clock.date_of(first), timeline.span)
            for orbits, played in spaces(repeats_of(mission, timeline), own[0]):
                yield orbits, {index: played}
        elif own[0].manoeuvres:
            yield ManoeuvreOrbits(mission, way=own[0]), {index: own}
        elif index not in shared:
            yield Orbits(mission), {index: own}


def _dumping_field(mission: Mission, craft: Spacecraft) -> float:
    airless = replace(mission, environment=replace(mission.environment, has_air=False))
    orbits = Orbits(airless).sampled(SEARCH_STEPS)
    path = orbits.path(orbits.scattered(48))
    field = airless.environment.field_and_air(path, np.zeros(3))[0]
    return detumble_field(craft.torquer_field(field), weights(path.time))
