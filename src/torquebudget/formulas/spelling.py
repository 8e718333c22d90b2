"""Spell a Python function's body as a spreadsheet formula.

The body may hold assignments and one ``return``. A call to another plain function, or to a
relation's ``body``, is written out in place. A module constant in capitals keeps its name if it is
a number, so a workbook must define that name; a text constant is written out. An argument that is a
dict of cells, or of tuples of them, can be looped over inside ``sum``, ``max``, ``min`` or
``"".join``, and the loop is written out.
"""

import ast
import builtins
import functools
import inspect
import textwrap
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from torquebudget.formulas.functions import (
    choose,
    entry,
    given,
    highest_product,
    is_number,
    largest,
    listed,
    nth,
    position,
)
from torquebudget.formulas.rounding import rounded, rounded_down, rounded_up


class Binding(IntEnum):
    """How tightly a piece of a formula holds together."""

    COMPARISON = 0
    JOIN = 1
    SUM = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Term(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    call: str = ""  # the function, if the whole of the text is one call

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


Known = dict[str, Any]  # a `Term` for each name, or a dict of them


OPERATORS: dict[type, tuple[str, Binding]] = {
    ast.Add: ("+", Binding.SUM),
    ast.Sub: ("-", Binding.SUM),
    ast.Mult: ("*", Binding.PRODUCT),
    ast.Div: ("/", Binding.PRODUCT),
    ast.Pow: ("^", Binding.POWER),
    ast.Eq: ("=", Binding.COMPARISON),
    ast.NotEq: ("<>", Binding.COMPARISON),
    ast.Lt: ("<", Binding.COMPARISON),
    ast.LtE: ("<=", Binding.COMPARISON),
    ast.Gt: (">", Binding.COMPARISON),
    ast.GtE: (">=", Binding.COMPARISON),
}
CONNECTIVES: dict[type, str] = {ast.And: "AND", ast.BitAnd: "AND", ast.Or: "OR", ast.BitOr: "OR"}
FUNCTIONS: dict[Any, str] = {
    abs: "ABS",
    entry: "INDEX",
    len: "ROWS",
    position: "MATCH",
    np.arccos: "ACOS",
    np.arcsin: "ASIN",
    np.arctan: "ATAN",
    np.cos: "COS",
    np.degrees: "DEGREES",
    np.exp: "EXP",
    np.floor: "INT",
    np.log10: "LOG10",
    np.log: "LN",
    np.logical_not: "NOT",
    np.max: "MAX",
    np.maximum: "MAX",
    np.minimum: "MIN",
    np.radians: "RADIANS",
    np.sin: "SIN",
    np.sqrt: "SQRT",
    np.tan: "TAN",
    np.where: "IF",
    choose: "IF",
    rounded: "ROUND",
    rounded_down: "ROUNDDOWN",
    rounded_up: "ROUNDUP",
}
# There must be two commas, and a space after both or neither. Each becomes a long gap, so that a
# number can be cut out by its place. VALUE reads the computer's decimal mark, which is in 1/2.
_LISTED = (
    'IF(AND(LEN({0})-LEN(SUBSTITUTE({0},",",""))=2,LEN({0})-LEN(SUBSTITUTE({0},", ",""))<>2),'
    'VALUE(SUBSTITUTE(TRIM(MID(SUBSTITUTE(TRIM({0}),",",REPT(" ",200)),200*{1}-199,200)),'
    '".",MID(1/2,2,1))),NA())'
)


def formula(
    body: Callable[..., Any], cells: Mapping[str, Any] | None = None, *, elementwise: bool = False
) -> str:
    """``body`` as a formula, without the ``=``. ``cells`` says what to write for an argument.

    ``elementwise`` avoids ``MAX``, ``MIN``, ``AND`` and ``OR``, which would fold a whole range.
    """
    speller, result = _enter(body, _cells(body, cells), elementwise)
    return speller.spell(result).text


def standalone(body: Callable[..., Any], cells: Mapping[str, Any]) -> str:
    """As `formula`, but with each constant written as a number."""
    speller, result = _enter(body, _cells(body, cells), False, lambda _, number: number)
    return speller.spell(result).text


def steps(
    body: Callable[..., Any], cells: Mapping[str, str], keep: Callable[[str, str], str]
) -> str | dict[str, str]:
    """``body`` for a ``LET``: elementwise, and depending on no name in the workbook.

    ``keep(name, formula)`` is told of each constant and each of the body's own assignments, and
    returns what to write for it from then on.
    """
    speller, result = _enter(body, _cells(body, cells), True, keep, keep_assignments=True)
    if isinstance(result, ast.Dict):
        return {key: term.text for key, term in speller.entries(result).items()}
    return speller.spell(result).text


def constants(body: Callable[..., Any], cells: Mapping[str, Any]) -> dict[str, float]:
    """The numbers that the `formula` of ``body`` names, and so a workbook must define."""
    found = {}

    def note(name: str, value: str) -> str:
        found[name] = float(value)
        return name

    speller, result = _enter(body, _cells(body, cells), False, note)
    speller.spell(result)
    return found


def literal(value: bool | float | str) -> str:
    """A constant as a formula writes it."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return repr(value).upper().removesuffix(".0")


def parameters(body: Callable[..., Any]) -> tuple[str, ...]:
    """Their names, in order. `inspect.signature` takes many times as long to give them."""
    code = inspect.unwrap(body).__code__
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return names


def _cells(body: Callable[..., Any], cells: Mapping[str, Any] | None) -> Known:
    def known(cell: Any) -> Any:
        if isinstance(cell, Mapping):
            return {key: known(inner) for key, inner in cell.items()}
        if isinstance(cell, tuple):
            return [*map(known, cell)]
        if isinstance(cell, str):
            return Term(cell)
        text = literal(cell) if given(cell) else '""'
        return Term(text, Binding.SUM if cell < 0 else Binding.ATOM)

    return {name: known((cells or {}).get(name, name)) for name in parameters(body)}


def _chained(terms: Iterable[Term], sign: str, binding: Binding) -> Term:
    return Term(sign.join(term.within(binding) for term in terms), binding)


@functools.cache
def _definition(body: Callable[..., Any]) -> ast.FunctionDef:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(body))).body
    assert isinstance(definition, ast.FunctionDef)
    return definition


def _enter(
    body: Callable[..., Any],
    known: Known,
    elementwise: bool,
    keep: Callable[[str, str], str] | None = None,
    keep_assignments: bool = False,
) -> tuple["_Speller", ast.expr]:
    """Work through the assignments of ``body``, and stop at what it returns."""
    speller = _Speller(body, known, elementwise, keep)
    definition = _definition(body)
    last_first = reversed(definition.args.args), reversed(definition.args.defaults)
    for parameter, default in zip(*last_first, strict=False):
        if parameter.arg not in known:
            known[parameter.arg] = speller.spell(default)
    for statement in definition.body:
        match statement:
            case ast.Expr(ast.Constant(str())):
                continue
            case ast.Assign([ast.Name(name)], value):
                term = speller.spell(value)
                known[name] = Term(keep(name, term.text)) if keep and keep_assignments else term
            case ast.Return(ast.expr() as value):
                return speller, value
            case _:
                break
    raise NotImplementedError(f"{body.__name__}: only assignments and a return are allowed")


class _Speller(NamedTuple):
    body: Callable[..., Any]
    known: Known
    elementwise: bool
    keep: Callable[[str, str], str] | None

    def spell(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() | str() as constant):
                return Term(literal(constant))
            case ast.Name(name) if isinstance(term := self.known.get(name), Term):
                return term
            case ast.Name("BLANK"):
                return Term('""')
            case ast.Name(name) if name.isupper():
                named = self.meaning(node)
                if isinstance(named, str):
                    return Term(literal(named))
                return Term(self.keep(name, literal(float(named))) if self.keep else name)
            case ast.Attribute(attr="pi"):
                return Term("PI()")
            case ast.Attribute(attr="nan"):
                return Term("NA()")
            case ast.UnaryOp(ast.USub(), value):  # a spreadsheet reads -x^2 as (-x)^2
                return Term("-" + self.spell(value).within(Binding.ATOM), Binding.SUM)
            case ast.BinOp(left, op, right) if type(op) in CONNECTIVES:
                return self.call(CONNECTIVES[type(op)], self.spell(left), self.spell(right))
            case ast.BoolOp(op, values):
                return self.call(CONNECTIVES[type(op)], *map(self.spell, values))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
                type(op) in OPERATORS
            ):
                sign, binding = OPERATORS[type(op)]
                first, second = self.spell(left), self.spell(right)
                chained = max(binding, Binding.JOIN)  # a<>b>c is legal, but hard to read
                return Term(first.within(chained) + sign + second.within(binding + 1), binding)
            case ast.IfExp(test, then, otherwise):
                return self.call("IF", *map(self.spell, (test, then, otherwise)))
            case ast.JoinedStr(pieces):
                return _chained(map(self.spell, pieces), "&", Binding.JOIN)
            case ast.Call(ast.Attribute(ast.Constant(""), "join"), [loop]):
                return _chained(self.unrolled(loop), "&", Binding.JOIN)
            case ast.Call(ast.Name("sum"), [loop]):
                return _chained(self.unrolled(loop), "+", Binding.SUM)
            case ast.Call(ast.Name("max" | "min" as extreme), [loop]):
                return self.call(extreme.upper(), *self.unrolled(loop))
            case ast.FormattedValue(value, -1, None):
                return self.spell(value)
            case ast.Call(function, args, []):
                return self.apply(self.meaning(function), args)
        raise NotImplementedError(f"{self.body.__name__}: no formula for {ast.unparse(node)!r}")

    def meaning(self, node: ast.expr) -> Any:
        """The object that a global name, or a dotted one, stands for."""
        if isinstance(node, ast.Attribute):
            return getattr(self.meaning(node.value), node.attr)
        assert isinstance(node, ast.Name)
        return ChainMap(self.body.__globals__, vars(builtins))[node.id]

    def unrolled(self, loop: ast.expr) -> list[Any]:
        """The terms of ``cells.values()``, or of a loop over that or over ``cells.items()``."""
        match loop:
            case ast.Call(ast.Attribute(cells, "values")):
                return list(self.entries(cells).values())
            case ast.GeneratorExp(body, [ast.comprehension(ast.Name(name), values, [])]):
                turns = [{name: term} for term in self.unrolled(values)]
            case ast.GeneratorExp(
                body, [ast.comprehension(ast.Tuple(names), ast.Call(ast.Attribute(cells, how)), [])]
            ):
                entries = self.entries(cells).items()
                rows: list[Any] = [
                    (Term(literal(k)), v) if how == "items" else v for k, v in entries
                ]
                turns = [dict(zip(map(ast.unparse, names), row, strict=True)) for row in rows]
            case _:
                raise NotImplementedError(f"no formula for {ast.unparse(loop)!r}")
        return [self._replace(known=self.known | turn).spell(body) for turn in turns]

    def entries(self, node: ast.expr) -> dict[str, Term]:
        if isinstance(node, ast.Name):
            return dict(self.known[node.id])
        assert isinstance(node, ast.Dict)
        keys = [ast.literal_eval(key) for key in node.keys if key]
        return dict(zip(keys, map(self.spell, node.values), strict=True))

    def apply(self, function: Any, args: list[ast.expr]) -> Term:
        if function is largest:
            return self.choose_largest(self.entries(args[0]))
        if function is nth:
            return self.call("CHOOSE", self.spell(args[0]), *self.unrolled(args[1]))
        if function is highest_product:
            first, *_, last = self.entries(args[1]).values()
            return Term(f"MAX(MMULT({self.spell(args[0]).text},{first.text}:{last.text}))")
        terms = [self.spell(arg) for arg in args]
        if function is listed:
            return Term(_LISTED.format(*(term.text for term in terms)))
        if function is given:
            return Term(terms[0].within(Binding.JOIN) + '<>""', Binding.COMPARISON)
        if function is is_number:
            is_logical = self.call("ISLOGICAL", *terms)  # some programs count TRUE as a number
            return self.call("AND", self.call("ISNUMBER", *terms), self.call("NOT", is_logical))
        if function in FUNCTIONS:
            return self.call(FUNCTIONS[function], *terms)
        known = dict(zip(parameters(function), terms, strict=False))
        speller, result = _enter(function, known, self.elementwise, self.keep)
        return speller.spell(result)

    def call(self, name: str, *terms: Term) -> Term:
        if self.elementwise and name in ("MAX", "MIN"):
            a, b = (term.within(Binding.JOIN) for term in terms)
            return Term(f"IF({a}{'>' if name == 'MAX' else '<'}{b},{a},{b})")
        if self.elementwise and name in ("AND", "OR"):
            sign = "*" if name == "AND" else "+"
            return Term("((" + sign.join(term.within(Binding.ATOM) for term in terms) + ")>0)")
        texts = [term.text for term in terms]
        if name in ("AND", "OR", "MAX", "MIN"):  # MAX(a,MAX(b,c)) reads better as MAX(a,b,c)
            texts = [t.text[len(name) + 1 : -1] if t.call == name else t.text for t in terms]
        return Term(f"{name}({','.join(texts)})", call=name)

    def choose_largest(self, candidates: dict[str, Term]) -> Term:
        """``CHOOSE`` the first candidate that no later one beats."""
        values = [term.within(Binding.JOIN) for term in candidates.values()]
        position = "1"
        for place in reversed(range(len(values) - 1)):
            beaten = "+".join(f"({values[place]}<{later})" for later in values[place + 1 :])
            position = f"1+SIGN({beaten})" + ("" if position == "1" else f"*({position})")
        return Term(f"CHOOSE({position},{','.join(map(literal, candidates))})")
