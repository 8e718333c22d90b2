"""A worker's share of a batch: for each of some cases, its row of the summary and its workbook."""

from pathlib import PurePath
from typing import Any

from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.analysis.budget.result import Budget
from torquebudget.analysis.budget.run import run
from torquebudget.case.model import Case
from torquebudget.core.errors import InputError
from torquebudget.studies.single import issued
from torquebudget.workbook.template import Template

Job = tuple[list[Case | InputError], Template, PurePath, str, bool]
Made = tuple[dict[str, Any], bytes] | InputError


def make_workbooks(job: Job) -> list[Made]:
    cases, template, folder, date, carry = job

    def make(case: Case | InputError) -> Made:
        if isinstance(case, InputError):
            return case
        try:
            budget = run(case)
            return _summary_row(budget), issued(budget, template, folder, date, carry)
        except InputError as error:
            return error

    return [make(case) for case in cases]


def _summary_row(budget: Budget) -> dict[str, Any]:
    margins = budget.margins
    return {
        "name": budget.name,
        **budget.worst_case,
        **{f"{name}_ratio": margins[name].ratio if name in margins else None for name in MARGINS},
        "verdict": budget.cells["judgement"],
        "warnings": sum(check.level == "warning" for check in budget.checks),
        **({"remarks": budget.case.remarks} if budget.case.remarks else {}),
    }
