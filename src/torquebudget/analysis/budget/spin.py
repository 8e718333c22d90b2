"""A spinner's axis: how fast the mean torques move it, and what holding it takes.

The axis follows the momentum, so it turns at the torque over that momentum. Wheels cannot stop
that. Torque along the axis, which changes only the rate of spin, is counted too.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from torquebudget.case.model import Case
from torquebudget.case.pointing.frames import Circuit
from torquebudget.case.tables import Mode
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.formulas.functions import BLANK, choose, given
from torquebudget.formulas.steps import Workings

if TYPE_CHECKING:
    from torquebudget.analysis.sweep.result import Sweep

HOLDING, DRIFTING = Workings(), Workings()


def spins_of(case: Case) -> dict[Mode, Array]:
    """Each mode that spins, and its rate as a vector in body axes."""
    ways = ((mode, way) for mode in case.modes for way in mode.ways(case.start))
    return {mode: way.spin for mode, way in ways if way.spin is not None}


def spin_figures(
    case: Case, values: Mapping[str, Numeric], sweep: "Sweep | None"
) -> dict[str, Any]:
    """With several modes that spin, each figure is the worst of theirs."""
    spins = spins_of(case)
    if not spins:
        return {}
    momenta = {mode: _momentum(spin, values, case.product_sign) for mode, spin in spins.items()}
    slewed = [momenta[mode] for mode in spins if case.slews_in(mode)]
    found = {
        "spin_momentum": np.min(np.broadcast_arrays(*momenta.values()), axis=0),
        "slewed_spin_momentum": np.max(np.broadcast_arrays(0.0, *slewed), axis=0),
    }
    if sweep is None:
        return found
    rows = [row for row in sweep.rows if row.mode in {mode.name for mode in spins}]
    body, radii = case.body, (values["perigee_radius"], values["apogee_radius"])
    # In cruise the sweep's figure is for a day.
    repeats = 1.0 if body.has_orbits else Circuit.between(body, *radii).period / body.day_s
    return found | {
        "swept_spin_torque": max(row.peak_torque["total"] for row in rows),
        "swept_spin_secular": repeats * max(row.secular_momentum for row in rows),
        "swept_spin_cyclic": max(row.cyclic_momentum for row in rows),
        "swept_spin_dipole": min(sweep.spin_dipole, 1e30),
    }


def _momentum(spin: Array, values: Mapping[str, Numeric], product_sign: float) -> Numeric:
    """Along the spin axis."""
    x, y, z = spin
    moments = values["i_xx"] * x * x + values["i_yy"] * y * y + values["i_zz"] * z * z
    products = values["i_xy"] * x * y + values["i_xz"] * x * z + values["i_yz"] * y * z
    return (moments + 2 * product_sign * products) / np.linalg.norm(spin)


@HOLDING.step("Peak torque on the spinner, averaged over a turn", "N m")
def spin_torque(swept: Numeric, swept_spin_torque: Numeric, peak_bound: Numeric) -> Numeric:
    return choose(swept == 1, swept_spin_torque, peak_bound)


@HOLDING.step("Torque that turns the spin axis in a slew", "N m")
def spin_slew_torque(
    slewed_spin_momentum: Numeric, largest_slew_rate: Numeric, unaided_slew_torque: Numeric
) -> Numeric:
    turning = slewed_spin_momentum * largest_slew_rate + unaided_slew_torque
    return choose(slewed_spin_momentum > 0, turning, 0)


@HOLDING.step("Torque of thrusters that hold and slew the spin axis", "N m")
def spin_thrust(
    spin_momentum: Numeric,
    spin_torque: Numeric,
    search_allowance: Numeric,
    peak_disturbance: Numeric,
    spin_slew_torque: Numeric,
) -> Numeric:
    to_hold = np.minimum(search_allowance * spin_torque, peak_disturbance)
    return choose(given(spin_momentum), to_hold + spin_slew_torque, 0)


@HOLDING.step("Dipole that holds and slews the spin axis", "A m2")
def spin_dipole(
    spin_momentum: Numeric,
    swept: Numeric,
    swept_spin_dipole: Numeric,
    search_allowance: Numeric,
    peak_bound: Numeric,
    spin_slew_torque: Numeric,
    useful_field: Numeric,
) -> Numeric:
    to_hold = choose(swept == 1, search_allowance * swept_spin_dipole, peak_bound / useful_field)
    return choose(given(spin_momentum), to_hold + spin_slew_torque / useful_field, 0)


@DRIFTING.step("Steady torque over the spin's momentum", "rad/s")
def steady_precession(
    spin_momentum: Numeric,
    swept: Numeric,
    swept_spin_secular: Numeric,
    orbit_period_s: Numeric,
    steady_bound: Numeric,
) -> Numeric:
    steady = choose(swept == 1, swept_spin_secular / orbit_period_s, steady_bound)
    return choose(given(spin_momentum), steady / spin_momentum, BLANK)


@DRIFTING.step("Precession of the spin axis, over the worst orbit", "rad/s")
def precession_rate(steady_precession: Numeric) -> Numeric:
    return steady_precession


@DRIFTING.step("Time for the spin axis to drift through the pointing error, at least", "s")
def time_to_drift(
    spin_momentum: Numeric,
    pointing_error_si: Numeric,
    spin_torque: Numeric,
    steady_precession: Numeric,
    swept: Numeric,
    swept_spin_cyclic: Numeric,
) -> Numeric:
    # By the peak torque; or at the steady rate, after the axis has nodded as far as it can.
    at_peak = pointing_error_si * spin_momentum / spin_torque
    steadily = (pointing_error_si - 2 * swept_spin_cyclic / spin_momentum) / steady_precession
    time = choose(swept == 1, np.maximum(at_peak, steadily), at_peak)
    return choose(given(spin_momentum) & (steady_precession > 0), time, BLANK)
