"""The worst of every figure for a group of modes that fly the same orbits."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from torquebudget.analysis.flight.spacecraft import Spacecraft
from torquebudget.analysis.sweep import figures as kinds
from torquebudget.analysis.sweep.figures import FIGURES, Figures, Setting
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.result import Candidates
from torquebudget.analysis.sweep.search.effort import FOR_MOMENTUM, FOR_PEAKS, PLAIN, SKETCH, Effort
from torquebudget.analysis.sweep.search.goals import Goals
from torquebudget.analysis.sweep.search.stages import Search
from torquebudget.case.pointing.frames import Pointing
from torquebudget.core.climbing import Climbers, Indices, Round, climb
from torquebudget.core.frames import Array

SEARCH_STEPS = 32  # in a circular orbit, while searching
STILL_STEPS = 2  # in a day of cruise, in which nothing changes
LEVELS = 0.5, 1, 3  # times as many, in a search's sketched, plain and close trials
CAREFUL = 8  # times as many, for the figures that are reported
RUNNERS_UP = 96  # of each search are kept, at most


class Worst(NamedTuple):
    """A figure's largest value for one way of pointing, activity and age, and where it is."""

    figure: int
    value: float
    figures: Figures
    point: Array
    setting: Setting  # of one row
    mode: int  # by its place in the case


Key = tuple[int, int, int, int]  # mode, activity, life, figure


@dataclass(frozen=True)
class Group:
    orbits: Orbits
    craft: Spacecraft
    pointings: dict[int, tuple[Pointing, ...]]  # by the mode's place in the case
    dump_interval: float
    activities: int
    lives: int
    fineness: int

    @property
    def modes(self) -> tuple[int, ...]:
        """The mode of each way of pointing."""
        return tuple(mode for mode, ways in self.pointings.items() for _ in ways)

    @property
    def orbit_steps(self) -> int:
        """In each orbit, while searching."""
        mission = self.orbits.mission
        if not mission.body.has_orbits:
            is_still = all(way.dumps_empty for ways in self.pointings.values() for way in ways)
            return STILL_STEPS if is_still else SEARCH_STEPS
        # Above the air the shadow is brief and sunlight leads, and steps cost little.
        keeps_low = self.orbits.is_round and mission.body.has_air_at(mission.perigee_radius)
        return SEARCH_STEPS * (1 if keeps_low or mission.environment.has_air else 3)

    def peaks(self) -> tuple[list[Worst], Candidates]:
        """Peaks are sought among single instants."""
        return self._seek(0, range(kinds.WHEEL_TORQUE + 1), FOR_PEAKS)

    def momenta(self) -> tuple[list[Worst], Candidates]:
        """Momentum is sought among whole orbits."""
        return self._seek(self.orbit_steps, range(kinds.WHEEL_TORQUE, FIGURES), FOR_MOMENTUM)

    def levels(self, steps: int) -> tuple[Figures, ...]:
        """The figures of a search's sketched, plain and close trials; and then the careful ones."""
        pointings = tuple(way for ways in self.pointings.values() for way in ways)
        steps *= self.fineness
        # The models cost little for single instants, so only their sketches use lookup tables.
        sampled = (
            self.orbits.sampled(round(steps * share), careful=level != SKETCH and not steps)
            for level, share in enumerate(LEVELS)
        )
        trials = (Figures(x, self.craft, pointings, self.dump_interval) for x in sampled)
        fine = self.orbits.sampled(steps * CAREFUL)
        return *trials, Figures(fine, self.craft.closer, pointings, self.dump_interval, 512)

    def by_row(self, found: list[Worst]) -> dict[Key, Worst]:
        free = [mode for mode, ways in self.pointings.items() if ways[0].covers_every_attitude]
        worst: dict[Key, Worst] = {}
        for case in found:
            for mode in (case.mode, *free):  # any attitude includes those of the other modes
                key = key_of(mode, case.setting.activity[0], case.setting.life[0], case.figure)
                if key not in worst or case.value > worst[key].value:
                    worst[key] = case
        return worst

    def eclipse_fraction(self) -> float:
        """The longest. The Sun's least height leads the way to a shadow that few orbits meet."""
        if not self.orbits.mission.body.has_surface:
            return 0.0
        coarse, fine = (
            self.orbits.sampled(share * SEARCH_STEPS * self.fineness, careful=False)
            for share in (1, CAREFUL)
        )
        # The longest shadow of an eccentric orbit is near apogee, where it is seldom met.
        width = self.fineness * (1 if coarse.is_round else 4)
        points = coarse.scattered(256 * width)
        goals, team = np.zeros(len(points), dtype=np.intp), np.zeros(1, dtype=np.intp)
        start = Climbers(points, goals, coarse.darkness(points))
        scales = np.tile(coarse.scales, (len(points), 1))
        roughly, closely = partial(_darkness, coarse), partial(_darkness, fine)
        rounds = [Round(roughly, count * width, 1.0) for count in (6, 4, 3)]
        rounds += [Round(closely, count * self.fineness, 1.0) for count in (3, 1, 1)]
        found = climb(start, scales, team, rounds, overtime=4)
        return float(fine.eclipse_fraction(found.points).max())

    def _seek(self, steps: int, sought: range, effort: Effort) -> tuple[list[Worst], Candidates]:
        """Search in coarse steps, then work out every figure at each winner in fine ones."""
        modes, (*levels, careful) = self.modes, self.levels(steps)
        goals = Goals(levels[PLAIN], modes, self.activities, self.lives, sought)

        found, runners_up = Search(goals, tuple(levels), effort, self.fineness).run()
        if elsewhere := careful.orbits.landmarks(found.points):
            points = np.concatenate([found.points, *elsewhere])
            same = np.tile(found.goals, 1 + len(elsewhere))
            found = goals.winners(goals.scored(careful, points, same))

        settings = goals.rows[found.goals]
        wanted = settings[:, 3:] == np.arange(FIGURES)
        wanted[:, : kinds.TOTAL + 1] = True
        wanted[:, [kinds.SECULAR, kinds.CYCLIC]] = steps > 0
        values = careful.at(found.points, Setting(*settings.T[:3]), wanted)
        worst = [
            Worst(
                figure, float(values[row, figure]), careful, found.points[row],
                Setting(*settings[row, :3, None]), modes[settings[row, 0]],
            )
            for row, figure in np.argwhere(wanted).tolist()
        ]  # fmt: skip
        count = len(runners_up.goals)
        some = runners_up.take(np.arange(0, count, 1 + count // RUNNERS_UP))
        kept = found.joined(some)
        return worst, Candidates(kept.points, goals.rows[kept.goals, :3])


def worst_of(found: list[Worst], figure: int) -> Worst:
    return max((worst for worst in found if worst.figure == figure), key=lambda worst: worst.value)


def key_of(mode: int, activity: int, life: int, figure: int) -> Key:
    """A figure that activity or age cannot change is kept under the first."""
    return mode, activity * (figure in kinds.WITH_AIR), life * (figure in kinds.WITH_AGE), figure


def _darkness(orbits: Orbits, points: Array, _: Indices) -> Array:
    return orbits.darkness(points)
