"""How each swept figure follows the dipole, the mass properties and the density, with no new sweep.

The workbook's `estimates` and the `sampling` of a Monte Carlo run both rest on this. Each works out
ratios to the case as it was swept, so that what a coarse model gets wrong mostly cancels.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from torquebudget.analysis.flight.inputs import SHAPE_TERMS, Inputs
from torquebudget.analysis.flight.modes import covered_modes
from torquebudget.analysis.sweep.recombination import Uses
from torquebudget.analysis.sweep.recombination.levers import lever_planes
from torquebudget.analysis.sweep.recombination.weights import SHIFTS, highest
from torquebudget.case.mass import MOMENTS, PRODUCTS
from torquebudget.case.model import Case
from torquebudget.core.frames import Array
from torquebudget.core.quantity import Numeric
from torquebudget.formulas.functions import given

if TYPE_CHECKING:
    from torquebudget.analysis.sweep.recombination.measures import Pools

CENTRE = ("center_of_mass.x", "center_of_mass.y", "center_of_mass.z")  # as a study names them
_NEXT_TO_NOTHING = 1e-4
LEVERS = tuple(factors[-1] for factors in SHAPE_TERMS.values())


class Follows(NamedTuple):
    """A figure grows as its ``measure`` does.

    One that comes from flights with torquers names the ``prompt`` figure that it would be with
    prompt dumps. What it has beyond that grows as the torquers' work does. ``flown`` names what
    `Pools.flown` gives for it.
    """

    measure: str
    prompt: str = ""
    flown: str = ""

    @property
    def lag(self) -> str:
        return "torquer_dipole" if self.prompt else self.measure

    def prompt_share(self, figure: str, figures: Mapping[str, Any]) -> float:
        return min(figures[self.prompt] / figures[figure], 1.0) if self.prompt else 1.0


FOLLOWS = {
    "swept_peak_torque": Follows("peak_torque"),
    "swept_unaided_torque": Follows("unaided_torque"),
    "swept_holding_dipole": Follows("holding_dipole"),
    "swept_wheel_torque": Follows("wheel_torque"),
    "swept_wheel_momentum": Follows("wheel_momentum"),
    "swept_dumped_torque": Follows("wheel_torque", "swept_wheel_torque", "flown_dumped_torque"),
    "swept_dumped_momentum": Follows(
        "wheel_momentum", "swept_wheel_momentum", "flown_dumped_momentum"
    ),
    "swept_torquer_dipole": Follows("torquer_dipole", flown="flown_torquer_dipole"),
    "swept_cyclic_momentum": Follows("cyclic_momentum"),
    "swept_secular_rate": Follows("secular_momentum"),
    "slewed_wheel_momentum": Follows("slewed_momentum"),
    "slewed_dumped_momentum": Follows("slewed_momentum", "slewed_wheel_momentum"),
    "swept_spin_torque": Follows("spin_peak_torque"),
    "swept_spin_secular": Follows("spin_secular_momentum"),
    "swept_spin_cyclic": Follows("spin_cyclic_momentum"),
    "swept_spin_dipole": Follows("spin_holding_dipole"),
}


def followed(figures: Mapping[str, Any]) -> dict[str, Follows]:
    """Those of a swept case's figures that it has."""
    return {name: follows for name, follows in FOLLOWS.items() if figures.get(name, 0) > 0}


def blended(own: Numeric, of_torquers: Numeric, prompt_share: float) -> Numeric:
    """A figure's ratio, from those of its measure and of the torquers' dipole."""
    return prompt_share * own + (1 - prompt_share) * of_torquers


def air_factor(inputs: Inputs, as_swept: Inputs) -> Numeric:
    """A typed density counts only if it is above the model's."""
    new, old = (np.fmax(one.typed["rho"], one.bounds.rho) for one in (inputs, as_swept))
    return new / old if old > 0 else 1.0


def quantities(inputs: Inputs, as_swept: Inputs) -> dict[str, Numeric]:
    """What the weights are made of."""
    values, case = inputs.values, as_swept.case
    centre = (inputs.typed.get(name, np.nan) for name in CENTRE)
    return {
        "air": air_factor(inputs, as_swept),
        "dipole": values["residual_dipole"],
        "uncertainty": values["center_of_mass_uncertainty"],
        **{
            name: np.nan_to_num(moved - own)
            for name, moved, own in zip(SHIFTS, centre, case.center_of_mass, strict=True)
        },
        **{name: values[name] for name in MOMENTS},
        **{name: inputs.case.product_sign * values[name] for name in PRODUCTS},
    }


def uses(inputs: Inputs) -> Uses:
    case, has_torquers = inputs.case, np.any(given(inputs.values["torquer_dipole"]))
    slewed = (index for index, mode in enumerate(covered_modes(case)) if case.slews_in(mode))
    return Uses(bool(has_torquers), tuple(slewed))


def inertia_sets_uncertainty(case: Case) -> bool:
    """Of the centre of mass, which is a share of the `bus_length`."""
    return bool(case.hides_its_bus and case.mass and case.center_of_mass_uncertainty is None)


def recombinable(case: Case) -> set[str]:
    """The fields of a swept case that reach its sweep and its shape only through the weights."""
    names = {"residual_dipole", "rho"}
    if not inertia_sets_uncertainty(case):
        names |= {*MOMENTS, *PRODUCTS}
    if not (case.hides_its_bus and case.center_of_mass_uncertainty is None):
        names.add("mass")
    # A burn's torque is not recombined, and a typed lever scales the sweep by the shape's own.
    if not case.burns and all(getattr(case, lever) is None for lever in LEVERS):
        names |= {"center_of_mass", "center_of_mass_uncertainty"}
    return names - set(case.supplied)


def relative_planes(pools: "Pools", weights: Array) -> dict[str, Array] | None:
    """Of each measure and lever, scaled to 1 at the first row of weights, which is as swept.

    There are none if a measure is next to nothing there, since a ratio to it would be all rounding.
    """
    found = pools.planes(weights)
    for planes in found.values():
        heights = highest(planes, weights)
        if not heights[0] > _NEXT_TO_NOTHING * heights.max():
            return None
        planes /= heights[0]
    return found | lever_planes(pools.case, weights)


def ratios(
    planes: Mapping[str, Array], weights: Array, figures: Mapping[str, Any]
) -> dict[str, Numeric]:
    """Of each figure to its value as swept."""
    of_measure = {name: highest(own, weights) for name, own in planes.items()}
    return {
        name: blended(
            of_measure[follows.measure],
            of_measure[follows.lag],
            follows.prompt_share(name, figures),
        )
        for name, follows in followed(figures).items()
    }


def flown_ratios(
    there: Mapping[str, Array], as_swept: Mapping[str, Array], figures: Mapping[str, Any]
) -> dict[str, Array]:
    """The same from two results of `Pools.flown`, which know more than the planes do."""
    keys = {
        name: own.flown if own.flown in there else own.measure
        for name, own in followed(figures).items()
    }
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            name: np.nan_to_num(there[key] / as_swept[key][0], nan=1.0)
            for name, key in keys.items()
        }
