"""Which modes are searched together, and in which orbits."""

from collections.abc import Iterator

import numpy as np

from torquebudget.analysis.flight.mission import Mission
from torquebudget.analysis.flight.modes import first_alike
from torquebudget.analysis.flight.repeats import repeats_of
from torquebudget.analysis.flight.spacecraft import SEARCH_PHASES, Spacecraft
from torquebudget.analysis.sweep.manoeuvres import ManoeuvreOrbits
from torquebudget.analysis.sweep.modes import Group
from torquebudget.analysis.sweep.orbits import Orbits
from torquebudget.analysis.sweep.result import LIVES
from torquebudget.analysis.sweep.search.turns import with_flips
from torquebudget.analysis.sweep.timeline import spaces
from torquebudget.case.pointing.frames import Pointing
from torquebudget.case.tables import Mode
from torquebudget.core.errors import located
from torquebudget.environment import clock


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
