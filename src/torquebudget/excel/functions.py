"""The module that xlwings calls: ``GG_TORQUE`` and every other declared function, by that name."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import xlwings as xw
from xlwings.conversion import RawValueAccessor

from torquebudget.excel.describe import cell_functions
from torquebudget.excel.evaluate import asks_for_workbook, evaluator
from torquebudget.relations import Relation


class _Raw(RawValueAccessor):  # type: ignore[misc]
    """Values pass raw: xlwings' converters would make a blank and an error both into None.

    xlwings would build these same two pipelines anew for every argument and result.
    """

    _READER, _WRITER = RawValueAccessor.reader({}), RawValueAccessor.writer({})

    @classmethod
    def reader(cls, options: Any) -> Any:
        return cls._READER

    @classmethod
    def writer(cls, options: Any) -> Any:
        return cls._WRITER


def _for_xlwings(function: Relation[..., Any]) -> Callable[..., Any]:
    udf = evaluator(function)
    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        Parameter(name, kind, default=Parameter.empty if default is None else default)
        for name, _, default in function.arguments
    ]
    parameters += [Parameter("workbook", kind, default="")] * asks_for_workbook(function)
    udf.__name__, udf.__doc__ = function.cell_name, function.summary
    udf.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    for parameter in parameters:
        xw.arg(parameter.name, _Raw)(udf)
    xw.ret(_Raw)(udf)
    return udf


globals().update({name: _for_xlwings(function) for name, function in cell_functions().items()})
