"""A *measure* is the largest of one of the search's figures, over some modes and their pools."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.modes import covered_modes, first_alike
from torquebudget.analysis.flight.spacecraft import Spacecraft, spacecraft_of
from torquebudget.analysis.sweep import closed_loop
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.by_mode import FLOWN, RIVAL_SHARE
from torquebudget.analysis.sweep.groups import groups
from torquebudget.analysis.sweep.modes import Group
from torquebudget.analysis.sweep.recombination import Uses
from torquebudget.analysis.sweep.recombination.pool import FOLLOW_THE_DUMPS, Anchors, Pool, Start
from torquebudget.analysis.sweep.replay import Replay
from torquebudget.analysis.sweep.result import Candidates
from torquebudget.analysis.sweep.search.effort import Rounds
from torquebudget.case.model import Case
from torquebudget.core.climbing import Indices
from torquebudget.core.frames import Array

INSTANTS, ORBITS = (False,), (True,)
_KEPT = 3  # of the candidates that lead at each anchor, since a sketch may put them out of order
_STEP = 0.01  # of a weight's range, over which a slope is measured


class Measure(NamedTuple):
    figure: int
    among: tuple[bool, ...]  # `INSTANTS`, `ORBITS` or both
    modes: frozenset[int]  # by their places in the case
    climbs: bool = True


@dataclass(frozen=True)
class Pools:
    """Those of every group of a case's modes. Their candidates are numbered straight through."""

    case: Case
    measures: Mapping[str, Measure]
    pools: tuple[Pool, ...]
    has_torquers: bool
    thorough: bool = False  # climbers leap too, and a second way of pointing is flown

    @classmethod
    def of(cls, case: Case, candidates: Iterable[Candidates], uses: Uses) -> "Pools":
        pools = (
            Pool(group, steps, own, np.ones((len(own.points), kinds.FIGURES), dtype=bool))
            for (group, steps), own in zip(
                _spaces(case, spacecraft_of(case)), candidates, strict=True
            )
        )
        return cls(case, _measures(case, *uses), tuple(pools), uses.has_torquers)

    def moved(self, case: Case, craft: Spacecraft) -> "Pools":
        """The same candidates, in another orbit or for another spacecraft."""
        pools = (
            replace(pool, group=group, steps=steps)
            for (group, steps), pool in zip(_spaces(case, craft), self.pools, strict=True)
        )
        return replace(self, case=case, pools=tuple(pools))

    @property
    def interval(self) -> float:
        return self.pools[0].group.dump_interval

    def improved(self, anchors: Anchors, rounds: Rounds) -> "Pools":
        """With only the candidates that lead at the anchors, and the peaks that they climb to."""
        rivals = [np.zeros_like(pool.rivals) for pool in self.pools]
        starts: list[set[Start]] = [set() for _ in self.pools]
        for name, values in self._values(anchors, sketched=True).items():
            measure = self.measures[name]
            ranked = np.argsort(-values, axis=0, kind="stable")[:_KEPT]
            for (rank, anchor), number in np.ndenumerate(ranked):
                pool, row = self._places[:, number].tolist()
                rivals[pool][row, measure.figure] = True
                if rank == 0 and measure.climbs:
                    starts[pool].add(Start(row, measure.figure, anchor))
            for column in values.T if measure.figure in FLOWN and True in measure.among else ():
                for pool, row in self._flown_leaders(column):
                    rivals[pool][row, measure.figure] = True
        pools = []
        for before, kept, own in zip(self.pools, rivals, starts, strict=True):
            after = before.climbed(sorted(own), anchors, rounds, self.thorough)
            pools.append(after.narrowed(np.vstack([kept, after.rivals[len(kept) :]])))
        return replace(self, pools=tuple(pools))

    def with_other_starts(self, weights: Array) -> "Pools":
        """For other dump intervals: the orbits that lead at these weights, started elsewhere."""
        values = self._values(Anchors(weights[None], np.array([self.interval])))
        names = (name for name, own in self.measures.items() if own.figure in FOLLOW_THE_DUMPS)
        leaders = [
            place
            for name in names
            if True in self.measures[name].among
            for place in self._flown_leaders(values[name][:, 0])
        ]
        pools = (
            pool.with_other_starts(np.array([row for at, row in leaders if at == index], np.intp))
            for index, pool in enumerate(self.pools)
        )
        return replace(self, pools=tuple(pools))

    def highest(self, weights: Array, intervals: Array) -> dict[str, Array]:
        """Every measure, for one row of weights and at each dump interval."""
        values = self._values(Anchors(np.tile(weights, (len(intervals), 1)), intervals))
        return {name: own.max(axis=0) for name, own in values.items()}

    def planes(self, weights: Array) -> dict[str, Array]:
        """For each measure, a plane that touches it at each row of weights."""
        anchors = Anchors(weights, np.full(len(weights), self.interval))
        steps = _STEP * np.ptp(weights, axis=0)
        found = {}
        for name, values in self._values(anchors).items():
            figure, planes = self.measures[name].figure, np.empty(weights.shape)
            pool_of, row_of = self._places[:, values.argmax(axis=0)]
            for pool in np.unique(pool_of).tolist():
                own = pool_of == pool
                terms = self.pools[pool].terms.take(row_of[own])
                planes[own] = terms.planes(figure, weights[own], steps)
            found[name] = planes
        return found

    def flown(self, weights: Array, intervals: Array) -> dict[str, Array]:
        """At each dump interval, every measure; and with torquers, the figures of flights.

        ``weights`` are those of the spacecraft itself. The orbits that are flown are those that
        lead at the first interval.
        """
        anchors = Anchors(np.tile(weights, (len(intervals), 1)), intervals)
        values = self._values(anchors)
        found = {name: own.max(axis=0) for name, own in values.items()}
        if not self.has_torquers:
            return found

        modes, replays = covered_modes(self.case), []
        for name in ("wheel_momentum", "torquer_dipole", "wheel_torque"):
            for pool, row in self._flown_leaders(values[name][:, 0]):
                worst = self.pools[pool].worst(row, self.measures[name].figure, found[name][0])
                replays.append(Replay(worst, modes[worst.mode]))
        flights = list(map(closed_loop.flyer(replays), intervals, found["wheel_momentum"]))
        for name, part in closed_loop.FIGURES.items():
            found[f"flown_{name}"] = np.array([max(map(attrgetter(part), own)) for own in flights])
        return found

    def _flown_leaders(self, values: Array) -> list[list[int]]:
        """The pool and the row of the best orbit in each of the leading ways of pointing."""
        by_way: dict[tuple[int, int], list[int]] = {}
        for number in np.argsort(-values, kind="stable"):
            pool, row = self._places[:, number].tolist()
            is_rival = not by_way or values[number] >= RIVAL_SHARE * values.max()
            if len(by_way) > self.thorough or not is_rival:
                break
            if self.pools[pool].steps:
                by_way.setdefault((pool, self.pools[pool].candidates.settings[row, 0]), [pool, row])
        return list(by_way.values())

    @cached_property
    def _places(self) -> Indices:
        """For each candidate, its pool; and its row there."""
        counts = [len(pool.modes) for pool in self.pools]
        pools = np.repeat(np.arange(len(counts)), counts)
        return np.array([pools, np.concatenate([np.arange(count) for count in counts])])

    def _values(self, anchors: Anchors, *, sketched: bool = False) -> dict[str, Array]:
        """For each measure, a row for each candidate and a column for each anchor."""

        @cache
        def of_figure(pool: int, figure: int) -> Array:
            return self.pools[pool].values(figure, anchors, sketched=sketched)

        def of_measure(pool: int, measure: Measure) -> Array:
            own = self.pools[pool]
            counts = np.isin(own.modes, list(measure.modes)) & (bool(own.steps) in measure.among)
            if not counts.any():
                return np.full((len(counts), len(anchors.weights)), -1.0)
            return np.where(counts[:, None], of_figure(pool, measure.figure), -1.0)

        return {
            name: np.concatenate([of_measure(pool, measure) for pool in range(len(self.pools))])
            for name, measure in self.measures.items()
        }


def _spaces(case: Case, craft: Spacecraft) -> list[tuple[Group, int]]:
    """In the order of the sweep's candidates."""
    mission = mission_of(case)
    found = groups(mission, craft, covered_modes(case), case.dump_interval or mission.period)
    return [(group, steps) for group in found for steps in (0, group.orbit_steps)]


def _measures(case: Case, has_torquers: bool, slewed: tuple[int, ...]) -> dict[str, Measure]:
    """Those that size hardware climb. The others peak near the same places."""
    modes = covered_modes(case)
    every = frozenset(range(len(modes)))
    found = {
        "peak_torque": Measure(kinds.TOTAL, INSTANTS, every),
        "unaided_torque": Measure(kinds.WHEEL_TORQUE, INSTANTS, every),
        "holding_dipole": Measure(kinds.HOLDING_DIPOLE, INSTANTS, every, climbs=has_torquers),
        "wheel_torque": Measure(kinds.WHEEL_TORQUE, INSTANTS + ORBITS, every),
        "wheel_momentum": Measure(kinds.STORED, ORBITS, every),
        "torquer_dipole": Measure(kinds.TORQUER, ORBITS, every, climbs=has_torquers),
        "secular_momentum": Measure(kinds.SECULAR, ORBITS, every, climbs=False),
        "cyclic_momentum": Measure(kinds.CYCLIC, ORBITS, every, climbs=False),
    }
    if 0 < len(slewed) < len(modes):
        searched = frozenset(np.take(first_alike(modes), slewed).tolist())
        found["slewed_momentum"] = found["wheel_momentum"]._replace(modes=searched)
    spinning = frozenset(n for n in every if modes[n].ways(case.start)[0].spin is not None)
    for name in ("peak_torque", "holding_dipole", "secular_momentum", "cyclic_momentum"):
        found |= {f"spin_{name}": found[name]._replace(modes=spinning)} if spinning else {}
    return {name: one for name, one in found.items() if case.body.field or "dipole" not in name}
