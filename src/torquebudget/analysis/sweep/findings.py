"""The worst cases that the searches find, and the rows that they are reported in."""

from itertools import product
from operator import call

import numpy as np

from torquebudget.analysis.flight.mission import Mission
from torquebudget.analysis.flight.modes import first_alike
from torquebudget.analysis.flight.scenario import Scenario
from torquebudget.analysis.flight.sources import SOURCES
from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.groups import groups
from torquebudget.analysis.sweep.modes import Key, Worst, key_of
from torquebudget.analysis.sweep.replay import Replay
from torquebudget.analysis.sweep.result import LIVES, WHOLE_LIFE, Candidates, Demand, SweepRow
from torquebudget.case.tables import Mode
from torquebudget.core.threads import shared_map
from torquebudget.environment import clock

Place = tuple[int, int, int]  # mode, activity, life
_ROUNDING = 1e-13  # of mu I / r^3: what is left of a gravity gradient that is truly zero


class Findings:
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
