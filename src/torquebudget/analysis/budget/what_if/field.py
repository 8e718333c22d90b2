"""Following the orbit into the strongest and the weakest magnetic field."""

from functools import lru_cache

import numpy as np

from torquebudget.analysis.budget.result import Budget
from torquebudget.analysis.budget.what_if.model import WhatIf, as_it_is, differs, table_of
from torquebudget.analysis.budget.what_if.reach import SAMPLES, Reach
from torquebudget.case.model import FIELDS
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.environment.bodies import Body
from torquebudget.environment.bounds import field_bounds
from torquebudget.environment.clock import seconds_of
from torquebudget.formulas.functions import choose, entry, given
from torquebudget.formulas.lookups import Table, bounding, row_of

# `run` refuses a tenth of the usual field, and ten times it. A workbook stops short of each.
TOO_WEAK, TOO_STRONG = 1 / 9, 9.0
DIPOLAR_RADII = 4.0  # further out, a storm can cancel the field
WEAKEST_T = 2e-11


def follow_field(what: WhatIf, budget: Budget, perigees: Reach, apogees: Reach) -> None:
    case, bounds = budget.case, budget.pieces[0].span.inputs.bounds
    first = seconds_of(case.start)
    what.include_table(_field_table(case.body, perigees, apogees, first, first + case.lifetime))
    what.add("latitude", "Highest latitude that is reached", "rad", _latitude, "inclination_si")
    what.constant("latitude_as_run", "The same, as run", "rad", what.cells["latitude"])
    what.add("field_row", "Field: row of the table", "", row_of, "latitude", "field_latitudes")
    moved = "orbit_has_moved", "latitude", "latitude_as_run"
    for name, end, reach in (("b_field", "perigee", perigees), ("b_field_min", "apogee", apogees)):
        label, value = FIELDS[name].label, float(getattr(bounds, name))
        as_run = what.constant(f"model_{name}_as_run", f"{label} met, as run", "T", value)
        lookup = f"{name}_low", f"{name}_high", "field_row", f"{end}_radius", *reach
        what.add(f"model_{name}", f"{label} met", "T", _field_at, *moved, as_run, *lookup)
        what.add(f"{name}_derived", f"{label}, if it is not typed", "T", as_it_is, f"model_{name}")


@lru_cache(maxsize=32)
def _field_table(body: Body, perigees: Reach, apogees: Reach, first: float, last: float) -> Table:
    """The bounds grow in steps with the latitude. A row holds up to the next row's latitude."""
    latitudes = np.linspace(0, np.pi / 2, 9001)
    ends = np.array(perigees.low), np.array(apogees.low)
    steps = np.diff(field_bounds(*ends, latitudes, first, last, body)).any(axis=0)
    edges = np.array(sorted({0.0, *latitudes[:-1][steps], np.pi / 2}))
    radii = (np.geomspace(*reach, SAMPLES + 1) for reach in (perigees, apogees))
    reached = np.append(edges[1:], edges[-1])[:, None]
    strongest, weakest = field_bounds(next(radii), next(radii), reached, first, last, body)
    edges[:-1] = np.floor(1e5 * edges[:-1]) / 1e5
    edges[-1] = 1.5708
    columns = {"field_latitudes": ("Latitude, rad", edges)}
    for name, heading, reach, values in (
        ("b_field", "Strongest", perigees, bounding(strongest, SAMPLES)),
        ("b_field_min", "Weakest", apogees, bounding(weakest, SAMPLES, above=False)),
    ):
        for end, radius, column in zip(("low", "high"), reach, values.T, strict=True):
            columns[f"{name}_{end}"] = (
                f"{heading}, {(radius - body.radius_m) / 1e3:,.0f} km",
                column,
            )
    return table_of("field_table", "Magnetic field, T", columns)


def _latitude(inclination: Numeric) -> Numeric:
    return choose(given(inclination), np.minimum(inclination, np.pi - inclination), np.pi / 2)


def _field_at(
    moved: int,
    latitude: float,
    latitude_as_run: float,
    as_run: float,
    lows: Array,
    highs: Array,
    row: int,
    radius: float,
    low: float,
    high: float,
) -> Numeric:
    share = np.log(radius / low) / np.log(high / low)
    here = entry(lows, row) * (entry(highs, row) / entry(lows, row)) ** share
    within = choose((radius >= low) & (radius <= high), here, np.nan)
    return choose(moved + differs(latitude, latitude_as_run) > 0, within, as_run)


def limit_field(what: WhatIf, body: Body) -> None:
    assert body.field
    at_surface = float(body.field.equatorial(body.radius_m))
    for name, end in (("b_field", "perigee_radius"), ("b_field_min", "apogee_radius")):
        label = FIELDS[name].label
        as_run = what.constant(f"{name}_was", f"{label}, as run", "T", what.cells[f"{name}_si"])
        cells = f"{name}_si", as_run, "orbit_has_moved", end, "perigee_radius", "body_radius"
        what.limit(f"{label} is unlikely at this altitude", _is_unlikely_field, *cells, at_surface)
    if what.cells["b_field_min_si"] <= what.cells["b_field_si"]:
        words = "Weakest field is above the strongest"
        what.limit(words, _is_above, "b_field_min_si", "b_field_si")
    else:  # one is derived, and `run` would refuse the pair if both were typed
        what.fixed |= {"b_field", "b_field_min"}


def _is_above(value: Numeric, other: Numeric) -> Numeric:
    return 1 * (value > other)


def _is_unlikely_field(
    field: float,
    as_run: float,
    moved: int,
    radius: float,
    perigee: float,
    surface: float,
    at_surface: float,
) -> Numeric:
    is_dipolar = radius < DIPOLAR_RADII * surface
    too_weak = is_dipolar & (field < TOO_WEAK * at_surface * (surface / radius) ** 3)
    too_strong = field > TOO_STRONG * at_surface * (surface / perigee) ** 3
    is_unlikely = too_weak | too_strong | (field < WEAKEST_T)
    return np.maximum(moved, differs(field, as_run)) * is_unlikely
