"""A swept case's figures for many samples of its spacecraft at once, from a single sweep."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from torquebudget.analysis.budget.recombining import (
    LEVERS,
    flown_ratios,
    quantities,
    ratios,
    recombinable,
    relative_planes,
    uses,
)
from torquebudget.analysis.budget.span import is_swept
from torquebudget.analysis.flight.inputs import ROUNDING, Inputs
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.sweep.recombination.measures import Pools
from torquebudget.analysis.sweep.recombination.pool import Anchors
from torquebudget.analysis.sweep.recombination.weights import WEIGHTS, highest, place, weights_of
from torquebudget.analysis.sweep.result import Sweep
from torquebudget.analysis.sweep.search.effort import PLAIN, SKETCH
from torquebudget.case.mass import MOMENTS
from torquebudget.case.model import Case
from torquebudget.case.numbers import numbers
from torquebudget.case.phases import stages
from torquebudget.core.errors import InputError
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric

ALLOWANCE = 1.01  # planes touch a figure from below, so on average they fall short of new sweeps
_ANCHORS, _PLANES, _AIR_NODES = 12, 128, 6
_ROUNDS = [(SKETCH, 3, 0.2), (SKETCH, 1, 1.0), (PLAIN, 1, 1.0)]


def can_sample(case: Case, names: Collection[str]) -> bool:
    """Whether `sampled_figures` covers columns of these fields, in every phase."""
    for stage in stages(case):
        own = stage.case
        if not is_swept(own):
            return False
        # What changes the decay changes the lowest orbit, which needs a sweep of its own.
        of_decay = {"rho", "mass", *(() if own.mass else MOMENTS)} if own.decays else set()
        if not recombinable(own) - of_decay >= {*names} - stage.own:
            return False
    return True


def sampled_figures(inputs: Inputs, sweep: Sweep, figures: dict[str, Any]) -> dict[str, Any]:
    """The cells in which the rows of ``inputs`` differ from their case, whose sweep this is."""
    as_swept = Inputs(inputs.case, numbers(inputs.case))
    as_run, sampled = quantities(as_swept, as_swept), quantities(inputs, as_swept)
    nominal, weights = weights_of(as_run), weights_of(sampled)
    if np.allclose(weights, nominal, rtol=1e-9, atol=0):
        return {}

    pools = Pools.of(inputs.case, sweep.candidates, uses(inputs))
    searched = _spread(nominal, weights, _ANCHORS)
    anchors = Anchors(searched, np.full(len(searched), pools.interval))
    pools = replace(pools, thorough=True).improved(anchors, _ROUNDS)
    planes = relative_planes(pools, _spread(nominal, weights, _PLANES))
    if planes is None:
        raise InputError(
            "the case as typed meets almost no torque, so its sweep says nothing of the samples. "
            "Type usual values for the fields that vary."
        )
    found = ratios(planes, weights, figures)

    if pools.has_torquers and np.ptp(mix := _mix(planes["torquer_dipole"], nominal, sampled)) > 0:
        nodes = np.linspace(mix.min(), mix.max(), _AIR_NODES)
        by_planes = ratios(planes, weights_of(as_run | {"air": np.exp(nodes)}), figures)
        for name, flown in _flown_in(np.exp(nodes), pools, nominal, figures).items():
            found[name] *= np.interp(mix, nodes, flown / by_planes[name])

    is_milder = inputs.typed["rho"] < (1 - ROUNDING) * as_swept.bounds.rho
    return {
        **{name: ALLOWANCE * ratio * figures[name] for name, ratio in found.items()},
        **{f"{n}_si": as_swept.values[n] * highest(planes[n], weights) for n in LEVERS},
        "bound_holds": figures["bound_holds"] * ~is_milder,
    }


def _spread(nominal: Array, weights: Array, count: int) -> Array:
    """The nominal weights, and some of the rows: half are the first, and half lie far apart."""
    chosen = [nominal, *weights[: count // 2]]
    scale = 1 / np.maximum(np.ptp(np.vstack([nominal, weights]), axis=0), 1e-100)
    nearest = np.full(len(weights), np.inf)
    for index in range(min(count, len(weights) + 1)):
        if index == len(chosen):
            chosen.append(weights[nearest.argmax()])
        nearest = np.minimum(nearest, np.square((weights - chosen[index]) * scale).sum(axis=1))
    return np.array(chosen)


def _mix(planes: Array, nominal: Array, sampled: Mapping[str, Numeric]) -> Array:
    """The logarithm of the air that would lead the other sources by as much as in each sample.

    A larger dipole is like thinner air, in so far as the dipole is all that the rest comes from.
    """
    parts = planes[0] * nominal
    of_air = sum(part for part, names in zip(parts, WEIGHTS, strict=True) if "air" in names)
    if not of_air:
        return np.zeros(1)
    mix, dipole = np.log(sampled["air"]), place("dipole")
    if parts[dipole] > 0:
        share = parts[dipole] / max(parts.sum() - of_air, parts[dipole])
        mix = mix - np.log(np.maximum(1 + share * (sampled["dipole"] / nominal[dipole] - 1), 0.1))
    return np.asarray(mix)


def _flown_in(
    airs: Array, pools: Pools, nominal: Array, figures: dict[str, Any]
) -> dict[str, Array]:
    """Each figure's ratio in other air. How well torquers dump depends on which source leads."""
    craft, interval = spacecraft_of(pools.case), np.array([pools.interval])
    as_swept, found = pools.flown(nominal, interval), []
    for air in airs:
        harshness = craft.harshness._replace(air=air * craft.harshness.air)
        there = pools.moved(pools.case, replace(craft, harshness=harshness))
        found.append(flown_ratios(there.flown(nominal, interval), as_swept, figures))
    return {name: np.concatenate([own[name] for own in found]) for name in found[0]}
