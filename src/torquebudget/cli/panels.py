"""``panels``: force and torque at one attitude."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from torquebudget.cli import door

if TYPE_CHECKING:
    from torquebudget.analysis.flight.panels import Load


@click.command()
@door.case_argument
@click.option("--sun", metavar="X,Y,Z", help="Towards the Sun, in body axes; or an axis, as -z.")
@click.option("--velocity", metavar="X,Y,Z", help="Through the air, in body axes and m/s.")
@click.option("--rho", metavar="R", help="Density of the air, in kg/m3.  [default: the case's]")
@click.option(
    "--speed-ratio",
    type=float,
    metavar="S",
    help="For Sentman's law.  [default: that of atomic oxygen at 1000 K]",
)
@click.option("--end-of-life", is_flag=True, help="Use the materials' aged optics.")
@door.json_option
def panels(
    case: Path,
    sun: str | None,
    velocity: str | None,
    rho: str | None,
    speed_ratio: float | None,
    end_of_life: bool,
    as_json: bool,
) -> None:
    """Print the force and torque on a case's parts at one attitude, and each part's share.

    Sunlight is that at the central body's mean distance from the Sun, or at a cruise's nearest.
    Torque is about the centre of mass. Either --sun or --velocity may be left out.
    """
    from torquebudget.analysis.flight import panels as analysis
    from torquebudget.case.kinds import Direction, Kind, Number, Numbers
    from torquebudget.core import units
    from torquebudget.core.errors import located
    from torquebudget.readers.case_file import load_case

    def typed(option: str, text: str | None, kind: Kind) -> Any:
        with located(option):
            return None if text is None else kind.read(text, "", "")

    result = analysis.panels(
        load_case(case),
        typed("--sun", sun, Direction()),
        typed("--velocity", velocity, Numbers(units.SPEED, "m/s")),
        typed("--rho", rho, Number(units.DENSITY, "kg/m3", at_least=0)),
        speed_ratio=speed_ratio,
        end_of_life=end_of_life,
    )
    if as_json:
        door.show_json(result.to_dict())
        return
    tables = (_table(analysis.SOURCES[key], load) for key, load in result.loads.items())
    click.echo("\n\n".join([result.name, *tables]))
    door.show_checks(result.checks)


def _table(title: str, load: "Load") -> str:
    from torquebudget.output.display import aligned

    loads = [*load.parts.items(), ("Total", load)]
    rows = [(name, [*share.force, *share.torque]) for name, share in loads]
    # What is left of terms that cancel is rounding, and would only distract.
    noise = 1e-12 * max(abs(x) for _, wrench in rows for x in wrench)
    headings = [f"F{axis} (N)" for axis in "xyz"] + [f"T{axis} (N m)" for axis in "xyz"]
    lines = [
        [f"  {name}", *(f"{x:.4e}" if abs(x) > noise else "0" for x in wrench)]
        for name, wrench in rows
    ]
    return aligned([[title, *headings], *lines])
