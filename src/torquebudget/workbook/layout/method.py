"""The Checks and Method sheets."""

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from torquebudget.analysis.actuators.torquers import DUMP_DONE_SHARE
from torquebudget.core.constants import STANDARD_GRAVITY
from torquebudget.relations.inertia import TRIANGLE_ALLOWANCE
from torquebudget.workbook.layout.naming import named, named_row
from torquebudget.workbook.layout.workings import STEPS
from torquebudget.workbook.style import (
    add_sheet,
    colour_verdicts,
    put,
    put_header,
    put_section,
    put_title,
)
from torquebudget.workbook.text_lists import TEXT_LISTS

CONSTANTS = (
    # No formula of ours reads these three, but a company's may.
    ("EARTH_MU", "=body_mu", "m3/s2: gravity of the central body, Earth or not", "0.000000000E+00"),
    ("EARTH_RADIUS_M", "=body_radius", "m: its sphere, which altitudes are measured from", "0"),
    ("EARTH_RATE", "=body_spin", "rad/s: its rotation", "0.000000E+00"),
    ("STANDARD_GRAVITY", STANDARD_GRAVITY, "m/s2: by definition", "0.00000"),
    ("DUMP_DONE_SHARE", DUMP_DONE_SHARE, "A dump by torquers ends with this share left", "0.00"),
    (
        "TRIANGLE_ALLOWANCE",
        TRIANGLE_ALLOWANCE,
        "Allows for rounding in the test that two moments of inertia add up to the third or more",
        "0.000",
    ),
)
EQUATIONS = (
    "orbit_period_s", "orbital_velocity_m_s", "air_speed", "gravity_gradient", "solar_pressure",
    "magnetic_residual", "aero_drag", "total_worst_case", "disturbance_impulse_per_orbit",
    "peak_bound", "momentum_bound", "torque_bound", "dipole_bound", "torque_demand",
    "momentum_demand",
)  # fmt: skip
MODELS = (
    (
        "Worst case",
        "Each source of torque has a formula for its peak, and the peaks are added as if all acted "
        "about one axis at one moment. An eccentric orbit is taken at its lowest point. The total "
        "is an upper limit only if the density, field, areas and lever arms on Inputs are too.",
    ),
    (
        "Orbit sweep",
        "The sweep flies the spacecraft's shape around its orbit, in each pointing mode and in the "
        "seasons and orbit planes of the mission, and adds the torques as vectors. The central "
        "body sets the models of air and magnetic field: for the Earth, NRLMSISE-00 and IGRF-14. "
        "Unless the model switches on Inputs say otherwise, it uses Sentman's drag law, the "
        "optical plate law, radiation from the part of the planet in view, a conical eclipse, and "
        "the shadows of parts on each other.",
    ),
    (
        "Margins",
        "A margin is what the actuators can give in their weakest direction, divided by the "
        "demand. Each demand is first bounded from the worst case with its further loads. Where "
        "there is a sweep, its figure takes the bound's place, with an allowance for what the "
        "search may miss. The textbook figures on the Summary are not judged.",
    ),
    (
        "Demands",
        "The wheels must hold the momentum that builds up until a dump (an unloading of the "
        "wheels) takes hold, and the body's own as it turns with its orbit. Their torque must meet "
        "the disturbance, turn that stored momentum, and take the torquers' push. The hardest slew "
        "comes on top, and the momentum is at least the tip-off's. Torquers must keep up with the "
        "steady torque in the field that they can use. With no wheels, the torquers or thrusters "
        "must hold attitude and slew by themselves. The Sizing sheet has a line for each part.",
    ),
    (
        "Not modelled",
        "The budget leaves out the plumes of thrusters, outgassing, the thrust of radio "
        "transmitters, eddy currents, slosh, flexing, and the torques of moving parts.",
    ),
    (
        "Validation",
        "For each model, the Validation page of the torquebudget manual gives the independent "
        "result that it was checked against, and the difference that was measured.",
    ),
)
TERMS = (
    ("Dump", "An unloading of the wheels' momentum, by torquers or thrusters."),
    ("Torquer", "A magnetic coil or rod. Its rating is its dipole, in A m2."),
    ("One failed", "What the wheels can still give when the one that matters most has failed."),
    ("Slew", "A turn from one attitude to another, from rest to rest."),
    ("Tip-off", "The tumble that is left by separation from the launcher."),
    ("Bias", "Momentum that the wheels hold on purpose."),
    ("Mode", "A way of pointing, such as at the ground or at the Sun."),
    ("Further loads", "Sources beyond the four textbook ones, and pointing error and wind."),
    ("STALE", "An edit that this file cannot follow. Someone with torquebudget must run it again."),
)


def checks_sheet(book: Workbook) -> None:
    sheet = add_sheet(book, "Checks", TEXT_LISTS["checks_list"].widths)
    put_title(
        sheet,
        "Checks",
        "These checks were made in the run, and do not follow edits. "
        "A warning means that the budget may be too low.",
    )
    put_header(sheet, 4, ("Level", "Finding"))
    named_row(sheet, "checks_list", 5, 1, [("text", "@")] * 2)
    sheet.row_dimensions[5].height = 44  # three lines: LibreOffice does not fit rows as it loads
    colour_verdicts(sheet, "A5:A500")


def method_sheet(book: Workbook) -> None:
    sheet = add_sheet(book, "Method", (27, 20, 72), long=True)
    put_title(
        sheet,
        "Method",
        "You can edit this file's inputs and send it back: "
        "torquebudget reads it as a case, and runs it again.",
    )
    put_section(sheet, 4, "Models", 3)
    for row, (title, text) in enumerate(MODELS, 5):
        _entry(sheet, row, title, text, height=8 + 13.5 * (len(text) // 95 + 1))
    put_section(sheet, top := row + 2, "Terms", 3)
    for row, (term, meaning) in enumerate(TERMS, top + 1):
        _entry(sheet, row, term, meaning, height=15)
    put_section(sheet, top := row + 2, "The main formulas, as they stand in the cells", 3)
    for row, name in enumerate(EQUATIONS, top + 1):
        step = STEPS[name]
        _entry(
            sheet,
            row,
            step.label,
            f"{name} = {step.formula}",
            height=15 + 13.5 * (len(name + step.formula) // 70 + 1),
        )
    put_section(sheet, top := row + 2, "Constants", 3)
    for row, (name, value, note, digits) in enumerate(_constants(), top + 1):
        put(sheet, row, 1, name)
        named(sheet, name, row, 2, digits=digits).value = value
        put(sheet, row, 3, note, "remark")
    put_section(sheet, top := row + 2, "This file", 3)
    for row, (name, label, note) in enumerate(
        (
            ("version", "torquebudget version", "The release that wrote this file."),
            (
                "fingerprint",
                "Fingerprint of the case",
                "Two files have the same fingerprint if they were run on the same values.",
            ),
        ),
        top + 1,
    ):
        put(sheet, row, 1, label)
        named(sheet, name, row, 2, digits="@")
        put(sheet, row, 3, note, "remark")


def _constants() -> list[tuple[str, float | str, str, str]]:
    """Those described above, and then any other that a step names."""
    rows = {row[0]: row for row in CONSTANTS}
    for step in STEPS.values():
        for name, value in step.constants.items():
            _, defined, *_ = rows.setdefault(name, (name, value, f"Used in: {step.label}", ""))
            if defined != value:
                raise ValueError(f"{name} is {value} in {step.name}, and {defined} elsewhere.")
    return list(rows.values())


def _entry(sheet: Worksheet, row: int, title: str, text: str, height: float) -> None:
    put(sheet, row, 1, title)
    put(sheet, row, 2, text)
    put(sheet, row, 3, "")
    sheet.merge_cells(start_row=row, end_row=row, start_column=2, end_column=3)
    sheet.row_dimensions[row].height = height
