"""What every command shares: its options, how it prints, and how it ends on bad input."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from torquebudget.core.collector import collect_seldom
from torquebudget.core.errors import Check, InputError

NOT_A_PASS, BAD_INPUT, INTERRUPTED = 1, 2, 130

FILE = click.Path(path_type=Path, readable=False)
case_argument = click.argument("case", type=FILE)
output_option = click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="The workbook to write."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else."
)
force_option = click.option(
    "--force", is_flag=True, help="Replace files that someone may have changed."
)
template_option = click.option(
    "--template", type=FILE, metavar="FILE", help="Your own copy of the template."
)
carry_option = click.option(
    "--carry/--no-carry",
    default=None,
    help="Whether the workbook carries what was used of the case's mesh, orbit and other files.",
)


def spread(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --workers and --scheduler, and hands the command both as one argument, ``workers``."""

    @click.option(
        "--workers",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Processes to use.  [default: one for each core]",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    @functools.wraps(command)
    def with_workers(workers: int | None, scheduler: str | None, **options: Any) -> Any:
        from torquebudget.studies.workers import Workers

        return command(workers=Workers(workers, scheduler), **options)

    return with_workers


def judged(command: Callable[..., Any]) -> Callable[..., None]:
    """Adds --json, --force, and --strict, which judges the result that the command returns."""

    @json_option
    @click.option(
        "--strict", is_flag=True, help="Exit with 1 if a margin fails, or none is assessed."
    )
    @force_option
    @functools.wraps(command)
    def with_exit_status(strict: bool, **options: Any) -> None:
        result = command(**options)
        if strict and not result.passes:
            raise SystemExit(NOT_A_PASS)

    return with_exit_status


class Door(click.Group):
    """Turns bad input and Ctrl-C into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        collect_seldom()
        # The matrices are small, and OpenBLAS's idle threads would spin on a sweep's second core.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for stream in (sys.stdout, sys.stderr):  # a console may lack a letter of a case's name
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(str(error), err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Stopped. Every file that was finished is whole.", err=True)
            ctx.exit(INTERRUPTED)


def show(result: Any, as_json: bool) -> None:
    """A result that has ``checks`` and ``to_dict``."""
    if as_json:
        show_json(result.to_dict())
    else:
        click.echo(result)
        show_checks(result.checks)


def show_json(result: Any) -> None:
    indent = 1 if sys.stdout.isatty() else None  # indenting a long drift takes four times as long
    click.echo(json.dumps(result, indent=indent, allow_nan=False))


def show_checks(checks: Sequence[Check]) -> None:
    for level, message in checks:
        click.echo(click.wrap_text(f"{level}: {message}", 100, subsequent_indent="  "), err=True)


def show_written(*paths: Path | None) -> None:
    click.echo(f"Wrote {', '.join(str(path) for path in paths if path)}", err=True)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda done: bar.update(task, completed=done)
