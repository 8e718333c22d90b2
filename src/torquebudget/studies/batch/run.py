"""`batch`: a workbook for each row of a table, and a summary."""

from dataclasses import dataclass, field
from itertools import islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from torquebudget.analysis.budget.judgement import FAIL, NOT_ASSESSED, all_pass
from torquebudget.analysis.budget.margins import HARDWARE, MARGINS
from torquebudget.case.model import Case
from torquebudget.core.errors import InputError, located
from torquebudget.core.paths import anchored, without_folders
from torquebudget.output.files import DiskError, FilePath
from torquebudget.readers.case_file import CaseSource, load_case
from torquebudget.readers.case_rows import CaseRows
from torquebudget.relations.torques import BUDGET_ROWS
from torquebudget.studies.batch.folder import Folder
from torquebudget.studies.batch.job import make_workbooks
from torquebudget.studies.batch.writer import summary_csv, summary_workbook
from torquebudget.studies.revisions import today
from torquebudget.studies.single import load_template
from torquebudget.studies.variants import Progress, cost_s, places_of
from torquebudget.studies.workers import WorkerLostError, Workers

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = [
    "name",
    *BUDGET_ROWS,
    *(f"{m}_ratio" for m in MARGINS),
    "verdict",
    "warnings",
    "rank",
    "file",
]
JOB_S = 0.2  # of work sent to a worker at a time
WORKBOOK_S = 0.007  # about how long a workbook takes to fill
OTHERS_NAMED = 5


@dataclass
class Batch:
    """``rows`` has the summary of each good case, in the table's order.

    ``others`` names the workbooks in the folder that this run did not write, and may not remove.
    """

    summary: Path
    rows: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    @property
    def passes(self) -> bool:
        return not self.problems and all_pass(row["verdict"] for row in self.rows)

    @property
    def columns(self) -> list[str]:
        """A margin that is no actuator's has a column only if some case fails it."""
        others = (f"{name}_ratio" for name in MARGINS if name not in HARDWARE)
        empty = {key for key in others if all(row[key] is None for row in self.rows)}
        return [key for key in COLUMNS if key not in empty]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=self.columns)

    def __repr__(self) -> str:
        failed = sum(row["verdict"] == FAIL for row in self.rows)
        unassessed = sum(row["verdict"] == NOT_ASSESSED for row in self.rows)
        warned = sum(row["warnings"] > 0 for row in self.rows)
        others = ", ".join(self.others[:OTHERS_NAMED])
        if len(self.others) > OTHERS_NAMED:
            others += f" and {len(self.others) - OTHERS_NAMED} more"
        bare = f"{unassessed} with no actuator to assess, " if unassessed else ""
        also = f" Also there, and not from this run: {others}." if others else ""
        return (
            f"{len(self.rows)} workbooks in {self.summary.parent}: {failed} with a failed margin, "
            f"{bare}{warned} with warnings. Problems: {len(self.problems)}.{also}"
        )


def batch(
    table: FilePath,
    out: FilePath,
    base: CaseSource | None = None,
    *,
    template: FilePath | None = None,
    force: bool = False,
    carry: bool = True,
    workers: Workers | None = None,
    progress: Progress | None = None,
) -> Batch:
    """Write the workbooks of a CSV file or a spreadsheet into the folder ``out``.

    A row's blanks are taken from ``base``. A bad row is listed in the result's ``problems``, and
    the others are still written. What an earlier run of the table wrote is removed first, unless
    someone has edited it. With ``carry=False``, the workbooks hold no copies of the cases' files.
    """
    under = None if base is None else load_case(base)
    cases, blank, date = CaseRows(Path(table), under), load_template(template), today()
    inputs = [Path(file) for file in (table, template, under and under.origin) if file]
    folder = Folder(Path(out), Path(table), inputs, force)
    locked = folder.clear()
    result = Batch(folder.summaries[0], problems=list(locked))

    each_s, waiting = cost_s(under or Case()) + WORKBOOK_S, iter(cases)
    chunks = iter(lambda: list(islice(waiting, max(1, int(JOB_S / each_s)))), [])
    jobs = zip(chunks, repeat(blank), repeat(anchored(folder.path)), repeat(date), repeat(carry))
    finished = (workers or Workers()).map(make_workbooks, jobs, len(cases) * each_s)
    made = (one for chunk in finished for one in chunk)
    try:
        for number, one in enumerate(made, 1):
            try:
                if isinstance(one, InputError):
                    raise one
                row, workbook = one
                row["file"] = folder.write_case(row["name"], workbook)
                result.rows.append(row)
            except InputError as error:
                result.problems += [problem for problem in error.problems if problem not in locked]
                if isinstance(error, DiskError):
                    result.problems.append(f"Stopped at case {number} of {len(cases)}.")
                    break
            if progress:
                progress(number / len(cases))
    except WorkerLostError as error:
        result.problems += error.problems
    except KeyboardInterrupt:
        result.problems.append(f"Stopped after {len(result.rows)} of {len(cases)} cases.")
        raise
    finally:
        finished.close()
        result.others = folder.others()
        _summarise(result, folder, [*inputs, result.summary, *places_of(under or Case())])
    return result


def _summarise(result: Batch, folder: Folder, files: list[Path | str]) -> None:
    """The summary is handed on, so it does not tell which folders ``files`` are in."""
    if not result.rows:
        return
    for rank, row in enumerate(sorted(result.rows, key=lambda row: -row["total_worst_case"]), 1):
        row["rank"] = rank
    problems = [without_folders(problem, files) for problem in result.problems]
    workbook = summary_workbook(result.rows, problems, has_others=bool(result.others))
    with located("", result.problems):
        folder.write_summary(workbook, summary_csv(result.rows, result.columns))
