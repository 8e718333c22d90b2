"""The longest time between dumps that the wheels pass, from the momentum and torque to spare."""

import numpy as np

from torquebudget.analysis.actuators.torquers import DUMP_DONE_SHARE
from torquebudget.analysis.budget.sharing import STATES
from torquebudget.core.quantity import Numeric
from torquebudget.formulas.functions import BLANK, choose, given
from torquebudget.formulas.steps import Workings

DUMP_INTERVAL = Workings()
step, add = DUMP_INTERVAL.step, DUMP_INTERVAL.add


def _room(
    rating: Numeric,
    factor: Numeric,
    required_margin: Numeric,
    near: Numeric,
    far: Numeric,
    slope: Numeric,
) -> Numeric:
    """For momentum in any direction, beside a known load: see `faces.Lines`."""
    capacity = rating * factor / required_margin
    room = np.minimum(capacity - near, (capacity - far) / slope)
    return choose(given(rating) & given(factor), room, BLANK)


for known, what in (("slew", "a slew"), ("bias", "the bias")):
    for state, words in STATES.items():
        name, label = f"wheel_momentum{state}", f"Momentum capacity left after {what}{words}"
        lines = f"{name}_{known}", f"{name}_{known}_far", f"{name}_{known}_slope"
        rated = "wheel_momentum_si", f"{name}_factor", "required_margin_si"
        add(f"{name}_{known}_room", label, "N m s", _room, *rated, *lines)


def _left(room: Numeric, one_failed_room: Numeric, held: Numeric) -> Numeric:
    return choose(given(one_failed_room), np.minimum(room, one_failed_room), room) - held


@step("Momentum capacity that is left at the next dump", "N m s")
def spare_momentum(
    wheel_momentum_slew_room: Numeric,
    wheel_momentum_one_failed_slew_room: Numeric,
    momentum_beside_slew: Numeric,
    wheel_momentum_bias_room: Numeric,
    wheel_momentum_one_failed_bias_room: Numeric,
    carried_momentum: Numeric,
) -> Numeric:
    in_slew = _left(
        wheel_momentum_slew_room, wheel_momentum_one_failed_slew_room, momentum_beside_slew
    )
    other = _left(wheel_momentum_bias_room, wheel_momentum_one_failed_bias_room, carried_momentum)
    return choose(given(wheel_momentum_slew_room), np.minimum(in_slew, other), BLANK)


def _spare_torque(
    rating: Numeric, factor: Numeric, required_margin: Numeric, ratio: Numeric
) -> Numeric:
    """How much more torque the array could take in its weakest direction."""
    spare = rating * factor * (1 / required_margin - 1 / ratio)
    return choose(given(ratio), choose(ratio > 0, spare, -rating), BLANK)


for state, words in STATES.items():
    name = f"wheel_torque{state}"
    cells = "wheel_torque_si", f"{name}_factor", "required_margin_si", f"{name}_ratio"
    add(f"{name}_spare", f"Torque to spare{words}", "N m", _spare_torque, *cells)


@step("Most torque that each N m s of stored momentum takes", "1/s")
def torque_per_momentum(
    turning_rate: Numeric, torquers_dump: Numeric, dump_gain: Numeric, largest_slew_rate: Numeric
) -> Numeric:
    return turning_rate * (1 + torquers_dump * dump_gain) + largest_slew_rate


@step("Further momentum that the spare torque could turn", "N m s")
def turnable_momentum(
    wheel_torque_spare: Numeric,
    wheel_torque_one_failed_spare: Numeric,
    torque_per_momentum: Numeric,
    turning_rate: Numeric,
) -> Numeric:
    least = np.minimum(wheel_torque_spare, wheel_torque_one_failed_spare)
    spare = choose(given(wheel_torque_one_failed_spare), least, wheel_torque_spare)
    momentum = spare / choose(spare >= 0, torque_per_momentum, turning_rate)
    return choose(given(wheel_torque_spare), momentum, BLANK)


@step("Momentum kept in hand, as another sweep may differ", "N m s")
def search_scatter(swept: Numeric, search_allowance: Numeric, holding_momentum: Numeric) -> Numeric:
    return swept * (search_allowance - 1) * holding_momentum


@step("Momentum that the wheels could still gather, and pass", "N m s")
def gatherable_momentum(
    spare_momentum: Numeric, turnable_momentum: Numeric, search_scatter: Numeric
) -> Numeric:
    is_limit = given(spare_momentum) & given(turnable_momentum)
    room = choose(is_limit, np.minimum(spare_momentum, turnable_momentum), spare_momentum)
    held_back = choose(room >= 0, np.minimum(room, search_scatter), search_scatter)
    return choose(given(spare_momentum), room - held_back, BLANK)


def _time_to_gain(momentum: Numeric, peak: Numeric, steady: Numeric, cyclic: Numeric) -> Numeric:
    """It takes at least this long: by the peak torque, or by the steady one after a full swing."""
    return np.maximum(momentum / peak, (momentum - 2 * cyclic) / steady)


@step("Momentum that a shorter time between dumps could save", "N m s")
def avoidable_momentum(
    swept: Numeric,
    swept_wheel_momentum: Numeric,
    modes_turn: Numeric,
    turning_momentum: Numeric,
    build_up: Numeric,
    holding_time: Numeric,
    leftover_time: Numeric,
    turnable_momentum: Numeric,
) -> Numeric:
    # A swept torque may owe nothing to what is stored, so more dumps are no sure cure for it.
    lacks_torque = given(turnable_momentum) & (turnable_momentum < 0)
    gathered = choose(lacks_torque, 0, swept_wheel_momentum - modes_turn * turning_momentum)
    return choose(swept == 1, gathered, build_up * (holding_time + leftover_time))


@step("Time for which momentum may build up, with what a dump leaves", "s")
def longest_gathering(
    gatherable_momentum: Numeric,
    avoidable_momentum: Numeric,
    holding_time: Numeric,
    leftover_time: Numeric,
    dumping_lag: Numeric,
    peak_disturbance: Numeric,
    build_up: Numeric,
    swept_cyclic_momentum: Numeric,
    bias_drift_torque: Numeric,
    burns_unaided: Numeric,
    long_burn_torque: Numeric,
) -> Numeric:
    passes = gatherable_momentum >= 0
    to_gain = choose(passes, gatherable_momentum, gatherable_momentum + avoidable_momentum)
    further = bias_drift_torque + burns_unaided * long_burn_torque
    peak = peak_disturbance + further
    steady = build_up + further
    gaining = _time_to_gain(to_gain, peak, steady, swept_cyclic_momentum)
    from_now = holding_time + leftover_time + gaining
    time = choose(passes, from_now, choose(gaining >= dumping_lag, gaining, 0))
    return choose(given(gatherable_momentum) & (build_up > 0), time, BLANK)


@step("Longest time between dumps that the wheels pass", "s")
def longest_dump_interval(
    longest_gathering: Numeric,
    torquers_dump: Numeric,
    dumping_lag: Numeric,
    bias_holds_attitude: Numeric,
) -> Numeric:
    less_leftover = (1 - DUMP_DONE_SHARE) * (longest_gathering + dumping_lag / 2)
    by_torquers = np.minimum(longest_gathering, less_leftover)
    time = choose(torquers_dump == 1, by_torquers, longest_gathering)
    # Where a bias holds roll and yaw, their excursion sets the limit long before the wheel does.
    of_wheels = choose(given(bias_holds_attitude), BLANK, time)
    return choose(given(longest_gathering), of_wheels, BLANK)
