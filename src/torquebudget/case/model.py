"""`Case`: every field that a user can give, declared once.

Values are in SI, and angles in radians. None means not given. However a case is made, from a file,
by `Case(...)` or by `dataclasses.replace`, each value is checked, and then the rules between them.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, make_dataclass, replace
from datetime import datetime
from typing import Annotated, Any, ClassVar, NamedTuple

from torquebudget.case import tables
from torquebudget.case.field import REMARK_NAMES, Feeds, Field, fields_of, place_of, squashed
from torquebudget.case.kinds import (
    TURN,
    Attachment,
    Choice,
    Clock,
    Direction,
    Distance,
    File,
    Moment,
    Number,
    Numbers,
    Switch,
    Text,
)
from torquebudget.case.mass import (
    MASS,
    MASS_SOURCES,
    MOMENT,
    MOMENTS,
    PRODUCT,
    PRODUCTS,
    SIGNS,
    MassItem,
    inertia_matrix,
    supplied,
)
from torquebudget.case.tables import FRACTION
from torquebudget.core import units
from torquebudget.core.constants import DAY_S, DEFAULT_EPOCH, YEAR_S
from torquebudget.core.errors import InputError, quoted, suggestion
from torquebudget.core.frames import ZERO, Array, Vector
from torquebudget.environment.activity import ANY_LEVEL, LEVELS, Activity
from torquebudget.environment.bodies import BODIES, Body
from torquebudget.environment.clock import seconds_of
from torquebudget.environment.orbits.orbit import OrbitFromFile
from torquebudget.environment.space_weather import SpaceWeather
from torquebudget.surfaces.materials import PRESETS, Material

FORMAT = 1


Maybe = float | None


def _distance(least: Callable[[Body], float], typical: float) -> Distance:
    """It allows what any body does. A rule then holds a case to the limits of its own."""
    bodies = BODIES.values()
    each = ", ".join(f"{body.written(least(body))} at {body.title}" for body in bodies)
    widest = max(bodies, key=lambda body: body.farthest_m)
    limits = f"at least {each}, and at most {widest.written(widest.farthest_m)}"
    return Distance(
        units.DISTANCE, "km", at_least=min(map(least, bodies)), at_most=widest.farthest_m,
        typical=typical, by_body=limits,
    )  # fmt: skip


ALTITUDE = _distance(lambda body: body.lowest_altitude_m, typical=1e6)
RADIUS = _distance(lambda body: body.radius_m + body.lowest_altitude_m, typical=1e7)
AREA = Number(units.AREA, "m2", above=0)
LEVER = Number(units.LENGTH, "m", above=0)
FIELD = Number(units.FIELD, "µT", at_least=0, at_most=1e-4, typical=3e-5)
FROM_PARTS = "Left out, it is derived from the parts."

LIVE = Feeds.NOTHING  # only steps read it, or no budget does
SIZING = Feeds.FIGURES | Feeds.SETTINGS
ORBIT = Feeds.FIGURES | Feeds.SHAPE | Feeds.SWEEP


def _inertia_feeds(case: "Case") -> Feeds:
    spins = any(way.spin is not None for mode in case.modes for way in mode.ways(case.start))
    turns = Feeds.FIGURES if case.slews or spins or case.has_bias else LIVE
    return Feeds.SWEEP | turns | (Feeds.SHAPE if case.hides_its_bus else LIVE)


def _pointing_error_feeds(case: "Case") -> Feeds:
    return Feeds.SWEEP | (Feeds.FIGURES if case.burns or case.has_bias else LIVE)


def _mass_feeds(case: "Case") -> Feeds:
    dipole = Feeds.FIGURES | Feeds.SWEEP if case.residual_dipole is None else LIVE
    return dipole | (Feeds.SHAPE if case.hides_its_bus or case.decays else LIVE)


def _lifetime_feeds(case: "Case") -> Feeds:
    if case.space_weather or case.ephemeris:
        return Feeds.EVERYTHING  # it sets the dates that are met, and so the activity or the orbit
    derives_field = case.b_field is None or case.b_field_min is None
    return ORBIT if derives_field else Feeds.SHAPE | Feeds.SWEEP


class Given(NamedTuple):
    """A value that the user gave, where it was typed, and any note of its source."""

    value: Any
    place: str = ""
    source: str = ""


@dataclass(frozen=True, kw_only=True)
class Case:
    """A spacecraft and its mission, checked and frozen. `load_case` reads one from a file."""

    # fmt: off
    format: Annotated[float, Field(
        "Format", Number(at_least=1), "The version of the case format.", "Header",
        feeds=LIVE)] = FORMAT
    name: Annotated[str, Field(
        "Name", Text(), "Left out, it is the file's name.", aliases=("case", "case name"),
        feeds=LIVE)] = "Case"
    remarks: Annotated[str, Field(
        "Remarks", Text(), "Your own words, which the workbook keeps.", aliases=REMARK_NAMES,
        feeds=LIVE)] = ""

    central_body: Annotated[str, Field(
        "Central body", Choice(tuple(BODIES)), "What the spacecraft goes round. sun is cruise.",
        "Orbit")] = "earth"
    altitude: Annotated[Maybe, Field(
        "Altitude", ALTITUDE, "Of a circular orbit, above the body: 6378 km at the Earth.",
        feeds=ORBIT)] = None
    radius: Annotated[Maybe, Field(
        "Radius", RADIUS, "Of a circular orbit, from the centre; or a cruise's distance.",
        aliases=("distance",), feeds=ORBIT)] = None
    perigee_altitude: Annotated[Maybe, Field(
        "Perigee altitude", ALTITUDE, "Of an eccentric orbit; or a cruise's nearest distance.",
        aliases=("periapsis_altitude", "nearest_distance", "perihelion"), feeds=ORBIT)] = None
    apogee_altitude: Annotated[Maybe, Field(
        "Apogee altitude", ALTITUDE, "Of an eccentric orbit; or a cruise's farthest distance.",
        aliases=("apoapsis_altitude", "farthest_distance", "aphelion"), feeds=ORBIT)] = None
    semi_major_axis: Annotated[Maybe, Field(
        "Semi-major axis", RADIUS, "From the body's centre. Needs eccentricity.",
        aliases=("sma",), feeds=ORBIT)] = None
    eccentricity: Annotated[Maybe, Field(
        "Eccentricity", Number(at_least=0, at_most=0.999), "With semi_major_axis. 0 is a circle.",
        aliases=("ecc",), feeds=ORBIT)] = None
    tle: Annotated[Attachment | None, Field(
        "Element set", File("elements"), "A TLE or OMM file, in place of the other elements.",
        aliases=("omm",))] = None
    ephemeris: Annotated[Attachment | None, Field(
        "Ephemeris", File("ephemeris"), "An OEM, OPM or STK .e file, in place of the elements.",
        aliases=("oem", "opm"))] = None
    inclination: Annotated[Maybe, Field(
        "Inclination", Number(units.ANGLE, "deg", at_least=0, at_most=math.pi),
        "Left out, the worst is taken. A sweep needs it, or a local time.", feeds=ORBIT)] = None
    ltan: Annotated[Maybe, Field(  # seconds after midnight
        "Local time of ascending node", Clock(), "Makes the orbit Sun-synchronous.")] = None
    ltdn: Annotated[Maybe, Field(
        "Local time of descending node", Clock(), "In place of ltan, 12 hours from it.")] = None
    raan: Annotated[Maybe, Field(
        "Ascending node", TURN, "Right ascension at the epoch. Left out, the worst.")] = None
    arg_perigee: Annotated[Maybe, Field(
        "Argument of perigee", TURN, "At the epoch. Left out, the worst.")] = None
    epoch: Annotated[datetime | None, Field(
        "Epoch", Moment(),
        f"Start of the mission. Left out, the orbit file's, or {DEFAULT_EPOCH:%Y-%m-%d}.")] = None
    lifetime: Annotated[float, Field(
        "Lifetime", Number(units.LONG_TIME, "yr", above=0, at_most=tables.LONGEST_MISSION_S),
        "Needs its unit. If it is given, the orbit decays for this long.",
        feeds=_lifetime_feeds)] = 5 * YEAR_S
    orbit_maintained: Annotated[bool, Field(
        "Orbit is maintained", Switch(), "true if thrust holds the orbit against drag.")] = False
    lowest_altitude: Annotated[Maybe, Field(
        "Lowest altitude", ALTITUDE, "Control is needed down to here, and no lower.")] = None

    mass: Annotated[Maybe, Field(
        "Mass", MASS,
        "For the orbit's decay, and to estimate the dipole.", "Mass", feeds=_mass_feeds)] = None
    i_xx: Annotated[Maybe, Field(
        "Moment Ixx", MOMENT, "About the centre of mass.", feeds=_inertia_feeds)] = None
    i_yy: Annotated[Maybe, Field(
        "Moment Iyy", MOMENT, "About the centre of mass.", feeds=_inertia_feeds)] = None
    i_zz: Annotated[Maybe, Field(
        "Moment Izz", MOMENT, "About the centre of mass.", feeds=_inertia_feeds)] = None
    i_xy: Annotated[float, Field(
        "Product Ixy", PRODUCT, "Give its sign as products.", feeds=_inertia_feeds)] = 0.0
    i_xz: Annotated[float, Field(
        "Product Ixz", PRODUCT, "Give its sign as products.", feeds=_inertia_feeds)] = 0.0
    i_yz: Annotated[float, Field(
        "Product Iyz", PRODUCT, "Give its sign as products.", feeds=_inertia_feeds)] = 0.0
    products: Annotated[str | None, Field(
        "Sign of the products", Choice(("tensor", "integral")),
        "tensor: matrix elements (Fusion). integral: of xy dm (SolidWorks).",
        feeds=_inertia_feeds)] = None
    center_of_mass: Annotated[Vector, Field(
        "Centre of mass", Numbers(units.LENGTH, "m"), "In body axes. Parts need it.")] = ZERO
    mass_properties: Annotated[Attachment | None, Field(
        "Mass report", File("mass report"),
        "A SolidWorks or Fusion report, in place of mass, inertia and centre of mass.")] = None
    center_of_mass_uncertainty: Annotated[Maybe, Field(
        "Centre of mass uncertainty", Number(units.LENGTH, "m", at_least=0),
        "In any direction. Left out, 1 % of the length of the bus.")] = None

    residual_dipole: Annotated[Maybe, Field(
        "Residual dipole", Number(units.DIPOLE, "A m2", at_least=0),
        "A magnitude or a vector. Left out, 10 mA m2 for each kg of mass.", "Magnetism",
        feeds=Feeds.SWEEP)] = None
    dipole_direction: Annotated[Vector | None, Field(
        "Dipole direction", Direction(), "In body axes. Left out, the worst.")] = None

    pointing_error: Annotated[float, Field(
        "Pointing error", Number(units.ANGLE, "deg", at_least=0, at_most=math.pi),
        "How far the body may be from each mode's attitude, in any direction.", "Further loads",
        feeds=_pointing_error_feeds)] = math.radians(1)
    wind: Annotated[Maybe, Field(
        "Storm wind", Number(units.SPEED, "m/s", at_least=0, at_most=5000, typical=500),
        "The speed of a storm's wind, in any direction. Left out, it follows the activity.",
        feeds=Feeds.SWEEP)] = None
    body_torque: Annotated[Vector, Field(
        "Body torque", Numbers(units.TORQUE, "N m"), "Constant, in body axes.")] = ZERO

    theta: Annotated[float, Field(
        "Tilt from the vertical",
        Number(units.ANGLE, "deg", at_least=-math.pi / 2, at_most=math.pi / 2),
        "Gravity gradient is largest at 45 deg.", "Worst-case inputs", feeds=LIVE)] = math.pi / 4
    solar_area: Annotated[Maybe, Field("Sunlit area", AREA, FROM_PARTS, feeds=Feeds.SWEEP)] = None
    cos_incidence: Annotated[float, Field(
        "Cosine of Sun incidence", FRACTION, "1 is face-on, the worst.", feeds=LIVE)] = 1.0
    solar_lever: Annotated[Maybe, Field(
        "Solar lever arm", LEVER, f"From the centre of mass. {FROM_PARTS}",
        feeds=Feeds.SWEEP)] = None
    reflectivity: Annotated[float, Field(
        "Reflectivity", FRACTION, "0 is black; 1 is a mirror, the worst.", feeds=LIVE)] = 1.0
    solar_pressure: Annotated[Maybe, Field(
        "Sunlight pressure",
        Number(units.PRESSURE, "µPa", at_least=1e-10, at_most=0.1, typical=4.5e-6),
        "Left out, it is the pressure at perihelion.", feeds=Feeds.SWEEP)] = None
    b_field: Annotated[Maybe, Field(
        "Strongest field", FIELD, "Left out, the strongest that the orbit meets.",
        feeds=Feeds.SWEEP)] = None
    b_field_min: Annotated[Maybe, Field(
        "Weakest field", FIELD, "For torquers. Left out, the weakest the orbit meets.",
        feeds=Feeds.SWEEP)] = None
    rho: Annotated[Maybe, Field(
        "Air density", Number(units.DENSITY, "kg/m3", at_least=0),
        "Left out, the densest at perigee. 0 switches drag off.", aliases=("density",),
        feeds=Feeds.SWEEP)] = None
    drag_cd: Annotated[Maybe, Field(
        "Drag coefficient", Number(above=0, at_most=20),
        f"2.2 for a plate, 3.5 for a slender body. {FROM_PARTS}",
        feeds=lambda case: Feeds.SHAPE if case.aero_law == "cosine" else Feeds.SWEEP)] = None
    drag_area: Annotated[Maybe, Field("Area facing the flow", AREA, FROM_PARTS,
        feeds=Feeds.SWEEP)] = None
    drag_lever: Annotated[Maybe, Field(
        "Drag lever arm", LEVER, f"From the centre of mass. {FROM_PARTS}",
        feeds=Feeds.SWEEP)] = None

    wheel_torque: Annotated[Maybe, Field(
        "Wheel torque", tables.WHEEL_TORQUE, "Of one wheel; of the whole set if no layout.",
        "Actuators", feeds=LIVE)] = None
    wheel_momentum: Annotated[Maybe, Field(
        "Wheel momentum", tables.WHEEL_MOMENTUM,
        "Of one wheel; of the whole set if no layout.", feeds=LIVE)] = None
    wheel_layout: Annotated[str | None, Field(
        "Wheel layout", Choice(("orthogonal", "pyramid", "tetrahedron", "skew")),
        "For any other layout, list the wheels in their table.", feeds=SIZING)] = None
    wheel_redundancy: Annotated[bool, Field(
        "Survive a failed wheel", Switch(), "false ignores a wheel's failure.",
        feeds=SIZING)] = True
    momentum_bias: Annotated[Vector, Field(
        "Momentum bias", Numbers(units.MOMENTUM, "N m s"),
        "The momentum that the wheels hold on purpose, in body axes.", feeds=SIZING)] = ZERO
    dump_interval: Annotated[Maybe, Field(
        "Time between dumps", Number(units.TIME, "s", at_least=1),
        "A dump unloads the wheels. Left out, it is one orbit. Cruise needs it.",
        feeds=Feeds.SWEEP)] = None
    torquer_dipole: Annotated[Maybe, Field(
        "Torquer dipole", tables.TORQUER_DIPOLE, "Of each of three, one to a body axis.",
        feeds=LIVE)] = None
    torquer_duty: Annotated[float, Field(
        "Torquer duty cycle", Number(above=0, at_most=1, typical=0.8),
        "Share of the time that they may be on.", feeds=LIVE)] = 1.0
    thruster_force: Annotated[Maybe, Field(
        "Thruster force", Number(units.FORCE, "N", above=0),
        "Of all the thrusters that fire together about one axis.", feeds=LIVE)] = None
    thruster_lever: Annotated[Maybe, Field(
        "Thruster lever arm", LEVER, "From the centre of mass to the line of thrust.",
        feeds=LIVE)] = None
    thruster_isp: Annotated[Maybe, Field(
        "Specific impulse", Number(units.SECONDS, "s", above=0), "For the propellant mass.",
        feeds=LIVE)] = None
    tip_off_rate: Annotated[Maybe, Field(
        "Tip-off rate", Number(units.RATE, "deg/s", at_least=0),
        "After separation, about the worst axis. Needs its unit.", feeds=LIVE)] = None
    required_margin: Annotated[float, Field(
        "Required margin", Number(units.RATIO, at_least=1),
        "Available over demand: 2 is a margin of 100 %.", feeds=LIVE)] = 2.0

    srp_enabled: Annotated[bool, Field(
        "Radiation pressure", Switch(), "false switches it off everywhere.", "Model switches",
        key="srp.enabled")] = True
    srp_optical: Annotated[bool, Field(
        "Optical plate law", Switch(), "false is the cannonball law.", key="srp.optical")] = True
    srp_optics: Annotated[str, Field(
        "Default material", Text(), "For parts that name none.", key="srp.optics")] = "al_mylar"
    srp_cr: Annotated[float, Field(
        "Cannonball coefficient", Number(above=0, at_most=3), "For the cannonball law.",
        key="srp.Cr")] = 1.8
    srp_earth: Annotated[str, Field(
        "Earth radiation", Choice(("true", "point", "false")),
        "The central body's. true: from the visible disc. point: from nadir.",
        key="srp.earth")] = "true"
    srp_ir_ca: Annotated[float, Field(
        "Infrared absorbed", FRACTION, "For materials with no infrared fractions.",
        key="srp.ir.ca")] = 0.85
    srp_ir_cs: Annotated[float, Field("Infrared specular", FRACTION, key="srp.ir.cs")] = 0.0
    srp_ir_cd: Annotated[float, Field("Infrared diffuse", FRACTION, key="srp.ir.cd")] = 0.15
    srp_scale: Annotated[float, Field(
        "Sunlight scale", Number(at_least=0, at_most=20), "Multiplies sunlight.",
        key="srp.scale")] = 1.0
    srp_flashes: Annotated[bool, Field(
        "Flashes", Switch(), "A stress test, and not physics.", key="srp.flashes")] = False
    srp_seed: Annotated[float, Field(
        "Seed of the flashes", Number(at_least=0), "A whole number.", key="srp.seed")] = 0
    eclipse: Annotated[str, Field(
        "Eclipse", Choice(("conical", "cylindrical")), "The body's shadow.")] = "conical"
    self_shadowing: Annotated[bool, Field(
        "Self-shadowing", Switch(), "Parts shade one another from light and air.")] = True
    aero_law: Annotated[str, Field(
        "Drag law", Choice(("sentman", "cosine")), "cosine uses drag_cd, or else 2.2.",
        key="aero.law")] = "sentman"
    aero_accommodation: Annotated[float, Field(
        "Accommodation", FRACTION, "Energy accommodation in Sentman's law.",
        key="aero.accommodation")] = 0.9
    activity: Annotated[str | None, Field(
        "Solar activity", Choice(tuple(LEVELS)), "Left out, the worst level counts.")] = None
    activity_f107: Annotated[Maybe, Field(
        "Daily F10.7", Number(), "With activity.ap, in place of a named level.",
        key="activity.f107", aliases=("f107",))] = None
    activity_f107a: Annotated[Maybe, Field(
        "Mean F10.7", Number(), "Over 81 days. Left out, the daily value.",
        key="activity.f107a", aliases=("f107a",))] = None
    activity_ap: Annotated[Maybe, Field(
        "Ap", Number(), "The daily geomagnetic index.", key="activity.ap")] = None
    space_weather: Annotated[Attachment | None, Field(
        "Space weather", File("weather"),
        "A file of indices by date, from CelesTrak or NASA's MSAFE, in place of a level.")] = None

    initial_rate: Annotated[Vector | None, Field(
        "Initial rate", Numbers(units.RATE, "deg/s"), "In body axes. Needs its unit.",
        "Drift", feeds=LIVE)] = None
    # fmt: on

    parts: tuple[tables.Part, ...] = ()
    materials: tuple[tables.MaterialRow, ...] = ()
    masses: tuple[MassItem, ...] = ()
    modes: tuple[tables.Mode, ...] = tables.DEFAULT_MODES
    wheels: tuple[tables.Wheel, ...] = ()
    torquers: tuple[tables.Torquer, ...] = ()
    slews: tuple[tables.Slew, ...] = ()
    burns: tuple[tables.Burn, ...] = ()
    phases: tuple[tables.PhaseHead, ...] = ()  # each is a `Phase`

    given: Mapping[str, Given] = field(default_factory=dict, compare=False)  # by attribute
    origin: str = field(default="", compare=False)  # the file, or the row of one
    supplied: ClassVar[Mapping[str, Any]] = {}  # the fields that mass_properties or masses gives

    def __post_init__(self) -> None:
        from torquebudget.case.validity import checked

        passed = dict(vars(self))
        vars(self).clear()
        vars(self).update(vars(checked(passed)))

    @classmethod
    def draft(cls, given: Mapping[str, Given], origin: str = "", name: str = "") -> "Case":
        """Not checked: for code that checks it next, or completes it with columns of numbers.

        It holds only what is given, and takes the rest from the class.
        """
        case = object.__new__(cls)
        vars(case).update(given=given, origin=origin)
        if name not in ("", cls.name):
            vars(case).update(name=name)
        vars(case).update({attribute: entry.value for attribute, entry in given.items()})
        if "modes" not in given and not case.body.has_orbits:
            vars(case).update(modes=tables.CRUISE_MODES)
        if case.mass_source:
            found = supplied(case.typed)
            vars(case).update(found, supplied=found)
        return case

    def given_without(self, gone: Collection[str]) -> dict[str, Given]:
        """What is left of ``given`` when other values take the place of those in ``gone``.

        A mass that takes the place of a report leaves the report's inertia standing.
        """
        kept = {name: entry for name, entry in self.given.items() if name not in gone}
        source = self.mass_source
        if source in gone and (left := self.supplied.keys() - gone) - {"products"}:
            place, note = self.given[source].place, MASS_SOURCES[source].capitalize()
            kept |= {name: Given(self.supplied[name], place, note) for name in sorted(left)}
        return kept

    @property
    def mass_source(self) -> str:
        """The field or the table from which `supplied` comes, or nothing."""
        return next((name for name in MASS_SOURCES if name in self.given), "")

    def __repr__(self) -> str:
        return f"Case({', '.join(f'{name}={value!r}' for name, value in self.typed.items())})"

    @property
    def typed(self) -> dict[str, Any]:
        """What the user gave, by attribute."""
        return {name: entry.value for name, entry in self.given.items()}

    @property
    def sources(self) -> dict[str, str]:
        """The user's notes of where values came from, by attribute."""
        return {name: entry.source for name, entry in self.given.items() if entry.source}

    def states(self, attribute: str) -> bool:
        """Whether a field's value comes from the user, and is not a default."""
        return attribute in self.given or attribute in self.supplied

    def place(self, attribute: str) -> str:
        """Where a field was typed, or else where it would go, for the start of a message."""
        attribute = self.mass_source if attribute in self.supplied else attribute
        where = self.given[attribute].place if attribute in self.given else self.origin
        return place_of(FIELDS[attribute].key if attribute in FIELDS else attribute, where)

    @property
    def inertia(self) -> Array:
        """The matrix of H = I w."""
        return inertia_matrix([getattr(self, n) for n in (*MOMENTS, *PRODUCTS)], self.product_sign)

    @property
    def product_sign(self) -> float:
        return SIGNS[self.products or "tensor"]

    @property
    def body(self) -> Body:
        """What the spacecraft goes round."""
        return BODIES[self.central_body]

    @property
    def start(self) -> datetime:
        """When the mission starts."""
        return self.epoch or (self.orbit_file.content.epoch if self.orbit_file else DEFAULT_EPOCH)

    @property
    def orbit_field(self) -> str:
        """Which field names the file that gives the orbit, if one does."""
        return "ephemeris" if self.ephemeris else "tle"

    @property
    def orbit_file(self) -> Attachment | None:
        return self.ephemeris or self.tle

    @property
    def orbit_from_file(self) -> OrbitFromFile | None:
        """For the mission's dates. Unless a lifetime is given, they reach to the file's end."""
        if self.orbit_file is None:
            return None
        whole: OrbitFromFile = self.orbit_file.content
        first = seconds_of(self.start)
        return whole.during(first, first + self.lifetime if "lifetime" in self.given else math.inf)

    @property
    def node_time(self) -> Maybe:
        """The local time of the ascending node, in seconds after midnight, however it is given."""
        return self.ltan if self.ltdn is None else (self.ltdn + DAY_S / 2) % DAY_S

    @property
    def decays(self) -> bool:
        """Whether the verdict follows the orbit down."""
        has_an_end = "lifetime" in self.given or self.lowest_altitude is not None
        return has_an_end and not self.orbit_maintained

    @property
    def hides_its_bus(self) -> bool:
        """Whether no part is known to be the bus, so that only the inertia shows where mass is."""
        shapes = {part.shape for part in self.parts}
        return shapes == {"plate"} or not shapes.isdisjoint({"mesh", "table"})

    @property
    def has_bias(self) -> bool:
        return any(self.momentum_bias)

    @property
    def has_orbit_plane(self) -> bool:
        """Whether the case says enough to be flown. Cruise needs no plane."""
        ways = self.inclination, self.node_time, self.orbit_file
        return not self.body.has_orbits or any(way is not None for way in ways)

    @property
    def activities(self) -> tuple[Activity, ...]:
        """The levels of solar activity to sweep, the highest last."""
        if self.body.air is None:
            return (ANY_LEVEL,)
        if self.space_weather:
            first = seconds_of(self.start)
            weather: SpaceWeather = self.space_weather.content
            return weather.activities(first, first + self.lifetime)
        if self.activity_f107 is not None and self.activity_ap is not None:
            mean = self.activity_f107 if self.activity_f107a is None else self.activity_f107a
            name = f"F10.7 {self.activity_f107:g}, Ap {self.activity_ap:g}"
            return (Activity(name, self.activity_f107, mean, self.activity_ap),)
        return (LEVELS[self.activity],) if self.activity else tuple(LEVELS.values())

    def mode_named(self, name: str) -> tables.Mode:
        for mode in self.modes:
            if squashed(mode.name) == squashed(name):
                return mode
        names = [mode.name for mode in self.modes]
        raise InputError(
            f"mode: the case has no mode {quoted(name)}; it has {', '.join(names)}."
            + suggestion(name, names)
        )

    def slews_in(self, mode: tables.Mode) -> tuple[tables.Slew, ...]:
        return tuple(slew for slew in self.slews if slew.is_made_in(mode))

    def optics(self, name: str | None) -> Material | None:
        """The case's own material of this name, or else the preset; no name is the default."""
        wanted = squashed(name or self.srp_optics)
        own = (row.optics() for row in self.materials if squashed(row.name) == wanted)
        presets = (preset for key, preset in PRESETS.items() if squashed(key) == wanted)
        return next(own, None) or next(presets, None)


FIELDS = fields_of(Case)

# What holds for the whole mission, so that no phase may differ in it.
_OF_THE_MISSION = {
    "format",
    "name",
    "remarks",
    "epoch",
    "lifetime",
    "products",
    "space_weather",
    "initial_rate",
}
_COMMON_IN_A_PHASE = (
    *("altitude", "orbit_maintained", "lowest_altitude", "mass", "i_xx", "i_yy", "i_zz"),
    *("center_of_mass", "residual_dipole", "tip_off_rate", "required_margin"),
)
RARE_IN_A_PHASE = [name for name in FIELDS if name not in {*_OF_THE_MISSION, *_COMMON_IN_A_PHASE}]
PHASE_FIELDS = [*_COMMON_IN_A_PHASE, *RARE_IN_A_PHASE]
Phase: Any = make_dataclass(
    "Phase",
    [(name, Annotated[Any, replace(FIELDS[name], group="")], None) for name in PHASE_FIELDS],
    bases=(tables.PhaseHead,),
    namespace={"__doc__": "A row of the phases table, which may override any of these fields."},
    frozen=True,
    kw_only=True,
    repr=False,
)
Phase.__module__ = __name__  # so that it can be sent to a worker

TABLES: dict[str, Any] = {
    "parts": tables.Part,
    "materials": tables.MaterialRow,
    "masses": MassItem,
    "modes": tables.Mode,
    "wheels": tables.Wheel,
    "torquers": tables.Torquer,
    "slews": tables.Slew,
    "burns": tables.Burn,
    "phases": Phase,
}
