"""Everything that a budget's reader should know before trusting it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from torquebudget.analysis.budget.envelope import Worked, as_typed
from torquebudget.analysis.budget.legs import Leg
from torquebudget.analysis.budget.unused import unused_checks
from torquebudget.analysis.flight.decay import decay_checks
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.analysis.flight.modes import mode_checks
from torquebudget.case.files import named_files
from torquebudget.case.model import FIELDS, PHASE_FIELDS, Case
from torquebudget.case.phases import SELECTIONS
from torquebudget.case.plausibility import doubts
from torquebudget.core.constants import AU_M, YEAR_S
from torquebudget.core.errors import Check
from torquebudget.core.quantity import Numeric
from torquebudget.environment.clock import seconds_of
from torquebudget.formulas.functions import given

if TYPE_CHECKING:
    from torquebudget.analysis.sweep.result import Sweep

Cells = Mapping[str, Numeric]


def checks(phases: Sequence[Worked], of_mission: Iterable[Check]) -> tuple[Check, ...]:
    """Each finding once, the warnings first. One that holds for only some phases names them."""
    where: dict[Check, list[str]] = {}
    for leg, span, cells in phases:
        of_earlier = (check for other in leg.earlier for check in other.inputs.shortfalls())
        for check in dict.fromkeys((*_of_one_phase(span.inputs, cells, span.sweep), *of_earlier)):
            where.setdefault(check, []).append(leg.stage.name)
    found = [*of_mission]
    for check, names in where.items():
        named = f"In {', '.join(names)}: " if len(names) < len(phases) else ""
        found.append(check._replace(message=named + check.message))
    return tuple(sorted(dict.fromkeys(found), key=lambda check: check.level != "warning"))


def mission_checks(case: Case, spans: Sequence[Worked]) -> Iterator[Check]:
    """The findings that belong to the whole mission, and to no one phase."""
    yield from unused_checks(spans)
    yield from (check for _, file in named_files(case) for check in file.checks)
    if case.parts:
        from torquebudget.analysis.flight.shape import untaken_solids

        yield from untaken_solids(case)
    legs = [one.leg for one in as_typed(spans)]
    yield from _of_decay(case, legs)
    if case.phases:
        yield from _of_phases(case, legs)


def _of_decay(case: Case, legs: Sequence[Leg]) -> Iterator[Check]:
    in_air = [leg for leg in legs if leg.start.values["rho"] > 0]
    for leg in in_air:
        yield from decay_checks(leg.start)
        typed = leg.spans[0].inputs.typed
        if typed["lowest_altitude"] > typed["perigee_radius"] - leg.stage.case.body.radius_m:
            yield Check(
                "warning",
                "lowest_altitude is above the perigee, so no decay is covered. Give the lowest "
                "altitude at which the spacecraft must work.",
            )
    if in_air and not (case.phases or case.orbit_maintained or case.decays):
        yield Check(
            "note",
            "No lifetime is given, so the verdict is for the orbit as typed. Give one, and the "
            "verdict covers the lowest orbit that drag brings the spacecraft to.",
        )


def _of_phases(case: Case, legs: Sequence[Leg]) -> Iterator[Check]:
    has_torquers = case.torquers or case.torquer_dipole
    if resting := [leg.stage.name for leg in legs if has_torquers and "torquers" in leg.stage.own]:
        yield Check(
            "note",
            f"Torquers have no field to push against in {', '.join(resting)}, so the thrusters "
            "dump there. The torquers' margin is for the other phases.",
        )
    if legs[-1].stage.duration > 1.001 * case.phases[-1].duration:
        yield Check(
            "note",
            "The phases' durations add up to less than the lifetime, so the last phase, "
            f"{legs[-1].stage.name}, goes on until the lifetime ends.",
        )
    for table in SELECTIONS:
        used = {row.name for leg in legs for row in getattr(leg.stage.case, table)}
        if unused := [row.name for row in getattr(case, table) if row.name not in used]:
            yield Check("warning", f"No phase lists these {table}: {', '.join(unused)}.")
    for name in case.given:
        if name in PHASE_FIELDS and all(name in leg.stage.own for leg in legs):
            yield Check("note", f"{FIELDS[name].key} is not used: every phase gives its own.")


def _of_one_phase(inputs: Inputs, cells: Cells, sweep: "Sweep | None") -> Iterator[Check]:
    case = inputs.case
    end = seconds_of(case.start) + case.lifetime
    yield from inputs.shortfalls()
    yield from doubts(case, inputs.typed)
    yield from mode_checks(case)
    if case.residual_dipole is None and case.body.field:
        yield Check(
            "note",
            f"residual_dipole is estimated from the mass, at {cells['residual_dipole_si']:.3g} "
            "A m2. Magnets in a payload can give far more: measure it when you can.",
        )
    if case.body.field and None in (case.b_field, case.b_field_min):
        yield from case.body.field.checks(end)
    if not case.body.has_orbits:
        yield Check(
            "note",
            f"Sunlight is that of the nearest distance, {cells['perigee_radius'] / AU_M:.3g} au, "
            "with the Sun in its worst direction from one dump to the next."
            + (" The sweep's figures for an orbit are for one day." if sweep else ""),
        )
    if orbit := case.orbit_from_file:
        yield from orbit.checks_until(end)
    if case.parts:
        from torquebudget.analysis.flight.shape import shape_checks

        yield from shape_checks(case)
    if sweep:
        yield from sweep.checks
    else:
        yield from _limits_of_the_worst_case(case, cells)
    yield from _actuators(case, cells)
    if given(cells["thruster_available"]) and "lifetime" not in case.given:
        yield Check(
            "warning",
            f"lifetime is not given: the propellant is for {case.lifetime / YEAR_S:g} years.",
        )


def _limits_of_the_worst_case(case: Case, cells: Cells) -> Iterator[Check]:
    if case.parts:
        yield Check("note", "Give inclination, ltan or an orbit file, and the orbit is swept too.")
    if cells["eccentricity_of_orbit"] > 0.1 and cells["aero_drag"] > cells["total_worst_case"] / 2:
        yield Check(
            "note",
            "The worst case holds the drag of perigee all round the orbit, so its momentum is many "
            "times too high. With parts and an inclination, the sweep follows the brief pass.",
        )
    if case.body.field and given(cells["torquer_available"]) and cells["useful_field_share"] < 0.5:
        inclination = "this" if given(cells["inclination_si"]) else "the worst"
        yield Check(
            "note",
            f"At {inclination} inclination the torquers can use {cells['useful_field_share']:.0%} "
            "of the weakest field. With an inclination and parts, they are rated on the real one.",
        )


def _actuators(case: Case, cells: Cells) -> Iterator[Check]:
    field = case.body.field
    is_far_out = field is not None and cells["b_field_min_si"] < field.storm_t
    if is_far_out and cells["torquers_dump"] and cells["has_wheels"]:
        yield Check(
            "note",
            "This far out, a storm can turn the field or briefly cancel it. The torquers are sized "
            "for half of the Earth's own field, and their controller must use a magnetometer.",
        )
    if cells["torquers_hold"] and field:
        yield Check(
            "note",
            "With no wheels, the torquers must hold the peak torque themselves. They give no "
            "torque about the field line, so pointing about that line strays until the field "
            "turns. If there are wheels, give their ratings or their layout.",
        )
    elif case.dump_interval and cells["dumping_lag"] > case.dump_interval:
        yield Check(
            "note",
            f"Torquers cannot be sure to empty the wheels every {case.dump_interval:.0f} s in this "
            "orbit. The wheels are sized for what builds up while a dump is under way.",
        )
    can_dump = given(cells["torquer_available"]) or given(cells["thruster_available"])
    if given(cells["spin_momentum"]) and not can_dump:
        yield Check(
            "warning",
            "Nothing holds or slews the spin axis: that takes torquers or thrusters, and wheels "
            "cannot. The verdict does not cover it.",
        )
    if given(cells["wheel_momentum_available"]) and not can_dump:
        yield Check(
            "note",
            "No torquers or thrusters are given, so something else is taken to empty the wheels at "
            "once at each dump." + " Torquers would need larger wheels." * bool(field),
        )
