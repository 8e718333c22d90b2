"""Time, as seconds of UTC from noon on 1 January 2000.

Leap seconds are not counted, and UTC stands in for UT1 and TT. That turns the Earth by at most
0.004 degrees and moves the Sun by 0.001.
"""

from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
from numpy.typing import NDArray

from torquebudget.core.errors import InputError
from torquebudget.core.frames import Array

J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
_J2000_MS = J2000.timestamp() * 1e3  # from 1970, as NumPy counts
_MILLISECONDS = np.dtype("M8[ms]")
J2000_JULIAN_DATE = 2_451_545.0
FIRST_YEAR = 1955
LAST_YEAR = 2100


def seconds_of(date: datetime) -> float:
    """A date with no time zone is taken as UTC."""
    return (date.replace(tzinfo=date.tzinfo or UTC) - J2000).total_seconds()


def date_of(time: float) -> datetime:
    """To the nearest second."""
    return J2000 + timedelta(seconds=round(time))


def datetimes_of(time: Array) -> NDArray[np.datetime64]:
    return np.asarray(np.rint(time * 1e3) + _J2000_MS).astype(_MILLISECONDS)


@cache
def new_year(year: int) -> float:
    return seconds_of(datetime(year, 1, 1))


def require_reachable(start: datetime, duration_s: float = 0.0) -> None:
    """Refuse dates that the models of the field and the Sun do not reach."""
    reach = f"The field and Sun models reach from {FIRST_YEAR} to the start of {LAST_YEAR}."
    first = seconds_of(start)
    if not new_year(FIRST_YEAR) <= first <= new_year(LAST_YEAR):
        raise InputError(f"The date {start.date()} is out of reach. {reach} Check the year.")
    if first + duration_s > new_year(LAST_YEAR):
        raise InputError(
            f"A mission that starts on {start.date()} and lasts that long ends out of reach. "
            f"{reach} Give an earlier epoch or a shorter lifetime."
        )
