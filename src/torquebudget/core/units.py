"""Numbers and units as people type them.

Each kind of quantity lists its own spellings, so letter case can be ignored: ``nm`` is a torque
where a torque is expected, and is refused anywhere else. The exception is a capital M for milli,
which is refused, as it means mega.
"""

import contextlib
import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

from torquebudget.core.constants import AU_M, DAY_S, STANDARD_GRAVITY, YEAR_S
from torquebudget.core.errors import InputError, quoted

LONGEST_QUANTITY = 100  # characters
INCH, FOOT, POUND = 0.0254, 0.3048, 0.45359237  # m, m, kg; all by definition
NAUTICAL_MILE = 1852.0  # m, by definition
POUND_FORCE = POUND * STANDARD_GRAVITY
DEGREE = math.pi / 180

_NUMBER = re.compile(
    r"([+-]?(?:(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+)(?:[.,]\d*)*|[.,]\d+))"  # digits and marks
    r"(?:[eE]([+-]?\d+)|\s?[x×*·]\s?10\^([+-]?\d+))?\s*(.*)",  # exponent, then the unit
    re.ASCII | re.DOTALL,
)
_AS_PROGRAMS_WRITE = re.compile(r"[+-]?\d++(?:\.\d*+)?(?:[eE][+-]?\d++)?", re.ASCII)
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
# Raised, lowered and circled characters: powers, or the marks of footnotes.
_RAISED = re.compile("[¹²³ª\u02b0-\u02b8\u1d2c-\u1d6a\u1d9c-\u1dbf\u2070-\u209c\u2460-\u24ea]+")
_MEGA = re.compile("M(?=[\\W_]?(?:m|(?i:[nta]|rad)))")  # MM is not among them: it is in capitals


class Percentage(float):
    """A cell's number that is shown in per cent: 0.6 is 60 %, even in a column headed %."""


class Labelled(float):
    """A cell's number whose format shows a unit with it, as ``0 "mNms"`` does."""

    unit = ""

    @classmethod
    def of(cls, number: float, unit: str) -> "Labelled":
        labelled = cls(number)
        labelled.unit = unit
        return labelled

    def __format__(self, digits: str) -> str:
        return f"{float(self):{digits or '.15g'}} {self.unit}"


def plain(text: str) -> str:
    """``text`` with typographic digits, spaces and minus signs made ordinary.

    A raised character follows ``^``, so that it cannot join the digits beside it.

    >>> plain("3×10⁻¹² kg/m³")
    '3×10^-12 kg/m^3'
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text).replace("º", "°"))
        text = text.replace("−", "-").replace("–", "-")
    return text.strip()


@functools.lru_cache(maxsize=1024)
def _spelling(unit: str) -> str:
    return re.sub(r"[\s_*·⋅.^()]|-(?=[a-z])", "", plain(unit).lower().replace("μ", "u"))


@dataclass(frozen=True, eq=False)
class Dimension:
    """``units`` maps each unit, with its other spellings after ``|``, to its size in SI.

    ``bare`` is the unit of a number typed without one, or None where a unit must be typed.
    """

    units: Mapping[str, float]
    bare: str | None

    @functools.cached_property
    def names(self) -> list[str]:
        return [spellings.split("|")[0] for spellings in self.units]

    @functools.cached_property
    def _sizes(self) -> dict[str, float]:
        return {_spelling(s): size for names, size in self.units.items() for s in names.split("|")}

    def size(self, unit: str) -> float | None:
        """The size of ``unit`` in SI, or None if it is not one of ours."""
        spelled = _spelling(unit)
        if not spelled and self.bare is not None:
            spelled = _spelling(self.bare)
        if spelled not in self._sizes:
            # A name cannot hold a slash, so there `kg_m3` and `deg_per_s` stand for it.
            spelled = _spelling(re.sub(r"[ _]per[ _]|_", "/", unit))
        return self._sizes.get(spelled)

    def to_si(self, number: Any, unit: str) -> Any:
        size, parts = _scale(self, unit)
        return number / parts if parts else number * size

    def from_si(self, value: float, unit: str) -> float:
        size = self.to_si(1.0, unit)
        return value if size == 1 else float(f"{value / size:.15g}")

    def refusal(self, got: object) -> InputError:
        listed = ", ".join(name for name in self.names if name not in ("", "%"))
        wanted = f"a number and one of {listed}" if listed else "a number"
        return InputError(f"expected {wanted}; got {quoted(got)}.")

    def read(self, value: object, unit: str = "", decimal: str = "") -> float:
        """``value`` in SI. ``unit`` is the one that its name or column gives, if any."""
        number, typed_unit = split_quantity(value, decimal)
        if number is None and typed_unit.startswith("^"):
            raise InputError(
                f"{quoted(value)} has a footnote mark or a power. Give the number alone, and "
                "write a power of ten like 3e-12."
            )
        if number is None or self.size(typed_unit or unit) is None:
            raise self.refusal(f"{value} {unit}" if unit and not typed_unit else value)
        if typed_unit and _spelling(unit) and self.size(typed_unit) != self.size(unit):
            raise InputError(f"{quoted(value)} is labelled as {quoted(unit)} too. Give one unit.")
        if typed_unit and _spelling(unit):
            self.to_si(number, unit)  # the label may be ambiguous too
        return float(self.to_si(number, typed_unit or unit))

    def read_list(self, items: Sequence[object], unit: str = "", decimal: str = "") -> list[float]:
        """Each item in SI. A unit after the last number serves those that have none."""
        split = [split_quantity(item, decimal) for item in items]
        units = [typed_unit for _, typed_unit in split]
        sizes = {self.size(typed_unit) for typed_unit in units if typed_unit}
        if unit or not sizes or None in sizes:  # the last is refused, at the item that has it
            return [self.read(item, unit, decimal) for item in items]
        shared = next(filter(None, reversed(units)))
        serves_all = len(sizes) == 1 and (units[-1] or sizes == {self.size("")})
        bare = [number for number, typed_unit in split if number and not typed_unit]
        if bare and not serves_all:
            raise InputError(
                f"the list is ambiguous: {quoted(bare[0])} has no unit, and another number is in "
                f"{shared}. Give each number its unit, or give one unit after the last number."
            )
        return [self.read(i, own or shared, decimal) for i, own in zip(items, units, strict=True)]


@functools.lru_cache(maxsize=1024)
def _scale(dimension: Dimension, unit: str) -> tuple[float, int]:
    """A unit's size in SI; and how many of it make the SI unit, if that is whole, or else 0."""
    size = dimension.size(unit)
    if size is None:
        raise dimension.refusal(unit)
    if _MEGA.search(unit):
        raise InputError(
            f"{quoted(unit)} is ambiguous: a capital M means mega, and a small m milli. "
            f"Write {_MEGA.sub('m', unit)} if it is milli, or else use {dimension.names[0]}."
        )
    parts = round(1 / size)  # dividing by 1e6 rounds rightly, and multiplying by 1e-6 does not
    return size, parts if parts > 1 and math.isclose(parts * size, 1) else 0


def split_quantity(value: object, decimal: str = "") -> tuple[float | None, str]:
    """The finite number in ``value``, if there is one, and the text that follows it.

    ``decimal`` is the mark that the rest of the file uses: '.', ',', '?' where either may be, or
    nothing for text that is read in English.
    """
    number, unit = math.nan, ""
    if isinstance(value, str):
        if len(value) > LONGEST_QUANTITY:
            return None, ""
        if decimal in ("", ".") and _AS_PROGRAMS_WRITE.fullmatch(value):  # all of a long table
            number = float(value)
        elif match := _NUMBER.fullmatch(plain(value)):
            exponent, unit = match[2] or match[3], match[4]
            digits = _with_point(re.sub("[ '’]", "", match[1]), decimal, bool(exponent))
            ends_in_minus = re.search(r"\d-$", match[0])  # as in a ledger, or half a range
            if digits and not ends_in_minus and not unit.startswith("^"):
                number = float(f"{digits}e{exponent or 0}")
    elif isinstance(value, Labelled):
        number, unit = float(value), value.unit
    elif isinstance(value, Percentage):
        number, unit = float(f"{100 * value:.15g}"), "%"
    elif isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError, ValueError):
            number = float(value)
    return (number if math.isfinite(number) else None), unit


def is_numeric(value: object) -> bool:
    """Whether ``value`` is a number, or is text that starts like a number or a list of them."""
    if isinstance(value, str):
        return bool(re.match(r"[\[(]? ?[-+]?[.,]?\d", plain(value[:20])))
    return isinstance(value, Real) and not isinstance(value, bool)


def is_unit(text: str) -> bool:
    """Whether ``text`` is a unit of anything."""
    return bool(text) and any(dimension.size(text[:LONGEST_QUANTITY]) for dimension in _DIMENSIONS)


def _with_point(digits: str, decimal: str, has_exponent: bool) -> str:
    """``digits`` with a decimal point and no thousands marks; empty if they make no number."""
    marks = re.findall("[.,]", digits)
    if len(marks) > 1:
        grouped = _GROUPED.fullmatch(digits)
        return digits.replace(grouped[1], "").replace(",", ".") if grouped else ""
    in_doubt = marks and marks[0] != (decimal or ".") and not has_exponent
    if in_doubt and _MAY_BE_THOUSANDS.fullmatch(digits):
        whole, fraction = digits.split(marks[0])
        raise InputError(
            f"'{digits}' may be a decimal or have a thousands separator. "
            f"Write {whole}{fraction} or {whole}.{fraction}0."
        )
    return digits.replace(",", ".")


def decimal_mark(texts: Iterable[str], unless_shown: str) -> str:
    """The decimal mark of a file, judged from those of its numbers that leave no doubt."""
    shown = set()
    for text in texts:
        if match := _NUMBER.fullmatch(text[:LONGEST_QUANTITY].strip()):
            digits, exponent, _, rest = match.groups()
            marks = re.findall("[.,]", digits.rstrip(".,"))
            is_name = rest[:1].isalpha() and not is_unit(rest)  # such as 1.5U
            in_doubt = not exponent and _MAY_BE_THOUSANDS.fullmatch(digits)
            if len(marks) == 1 and not is_name and not in_doubt:
                shown.add(marks[0])
    if len(shown) > 1:
        return "?"
    return shown.pop() if shown else unless_shown


def _times(spellings: str, *factors: str) -> str:
    """Each spelling of a unit, followed by each spelling of a factor."""
    return "|".join(f"{unit} {factor}" for factor in factors for unit in spellings.split("|"))


# In a torque, lb and oz can only be forces.
_FOOT_POUND = "ft lbf|lbf ft|ft lb|lb ft|ft lbs|foot pound|foot pounds"
_INCH_POUND = "in lbf|lbf in|in lb|lb in|in lbs|inch pound|inch pounds"
_OUNCE_INCH = "oz in|in oz|ozf in|in ozf|ounce inch|ounce inches|inch ounce|inch ounces"
_US_TORQUES = {
    _OUNCE_INCH: POUND_FORCE / 16 * INCH,
    _INCH_POUND: POUND_FORCE * INCH,
    _FOOT_POUND: POUND_FORCE * FOOT,
}

PURE = Dimension({"|-|1": 1, "%|percent|pct": 0.01}, "")
RATIO = Dimension({"|-|x|×": 1}, "")  # where per cent would mislead
LENGTH = Dimension(
    {
        "m|meter|meters|metre|metres": 1,
        "km|kilometer|kilometers|kilometre|kilometres": 1e3,
        "cm": 1e-2,
        "mm|millimeter|millimeters|millimetre|millimetres": 1e-3,
        "in|inch|inches": INCH,
        "ft|foot|feet": FOOT,
        "nmi|n mile|nautical mile|nautical miles": NAUTICAL_MILE,
    },
    "m",
)
DISTANCE = Dimension({**LENGTH.units, "au|astronomical unit|astronomical units": AU_M}, "m")
AREA = Dimension({"m2|sq m": 1, "cm2": 1e-4, "mm2": 1e-6, "in2": INCH**2, "ft2": FOOT**2}, "m2")
MASS = Dimension({"kg": 1, "g": 1e-3, "t|tonne|tonnes": 1e3, "lb|lbm|lbs": POUND}, "kg")
INERTIA = Dimension(
    {
        "kg m2": 1,
        "kg cm2": 1e-4,
        "kg mm2": 1e-6,
        "g m2": 1e-3,
        "g cm2": 1e-7,
        "g mm2": 1e-9,
        "g in2": 1e-3 * INCH**2,
        "lb in2|lbm in2": POUND * INCH**2,
        "lb ft2|lbm ft2": POUND * FOOT**2,
        f"slug ft2|{_times(_FOOT_POUND, 's2', 'sec2')}": POUND_FORCE * FOOT,
        f"{_times(_INCH_POUND, 's2', 'sec2')}|slinch in2": POUND_FORCE * INCH,
        _times(_OUNCE_INCH, "s2", "sec2"): POUND_FORCE / 16 * INCH,
    },
    "kg m2",
)
ANGLE = Dimension({"deg|°|degree|degrees": DEGREE, "rad|radian|radians": 1}, "deg")
RATE = Dimension(
    {
        "deg/s|°/s|deg/sec|deg s-1|dps": DEGREE,
        "rad/s|rad/sec|rad s-1": 1,
        "mrad/s": 1e-3,
        "deg/min|°/min": DEGREE / 60,
        "deg/h|°/h|deg/hr": DEGREE / 3600,
        "rpm": 6 * DEGREE,
    },
    None,
)
_TIMES = {
    "s|sec|second|seconds": 1,
    "min|minute|minutes": 60,
    "h|hr|hour|hours": 3600,
    "d|day|days": DAY_S,
    "week|weeks": 7 * DAY_S,
    "month|months|mo": YEAR_S / 12,
    "yr|y|yrs|year|years": YEAR_S,
}
TIME = Dimension(_TIMES, "s")
LONG_TIME = Dimension(_TIMES, None)
SECONDS = Dimension({"s|sec": 1}, "s")
SPEED = Dimension({"m/s|m s-1": 1, "km/s|km s-1": 1e3}, "m/s")
FORCE = Dimension({"N": 1, "mN": 1e-3, "uN": 1e-6, "lbf": POUND_FORCE}, "N")
TORQUE = Dimension(
    {"N m": 1, "mN m": 1e-3, "uN m": 1e-6, "N cm": 1e-2, "N mm": 1e-3, **_US_TORQUES}, "N m"
)
MOMENTUM = Dimension(
    {
        "N m s|kg m2/s": 1,
        "mN m s": 1e-3,
        "uN m s": 1e-6,
        **{_times(names, "s", "sec"): size for names, size in _US_TORQUES.items()},
    },
    "N m s",
)
PRESSURE = Dimension({"Pa|N/m2|N m-2": 1, "uPa|uN/m2": 1e-6, "nPa": 1e-9}, "Pa")
DENSITY = Dimension({"kg/m3|kg m-3": 1, "g/cm3|g cm-3": 1e3, "kg/km3": 1e-9}, "kg/m3")
FIELD = Dimension({"T|tesla": 1, "mT": 1e-3, "uT": 1e-6, "nT": 1e-9, "gauss|G": 1e-4}, "T")
DIPOLE = Dimension({"A m2": 1, "mA m2": 1e-3, "pole cm": 1e-3}, "A m2")
_DIMENSIONS = (
    PURE, LENGTH, AREA, MASS, INERTIA, ANGLE, RATE, TIME, FORCE, TORQUE, MOMENTUM, PRESSURE,
    DENSITY, FIELD, DIPOLE, DISTANCE, SPEED,
)  # fmt: skip
