"""Whole missions drawn from a seed, as a user would type them, but with no ratings yet."""

import numpy as np

from support.spacecraft import MATERIALS
from torquebudget.analysis.actuators.wheels import LAYOUTS
from torquebudget.case.pointing import LAWS
from torquebudget.core.constants import EARTH_RADIUS_M
from torquebudget.relations.orbit import orbit_period_s


def direction(rng, parts=3):
    vector = rng.normal(size=parts)
    return (vector / np.linalg.norm(vector)).tolist()


def axis(rng):
    """As often a body axis as not."""
    return np.eye(3)[rng.integers(3)].tolist() if rng.random() < 0.5 else direction(rng)


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _nadir(rng, perigee_km):
    turns = dict(zip(("roll", "pitch", "yaw"), rng.uniform(-40, 40, 3).tolist(), strict=True))
    return turns if rng.random() < 0.4 else {}


def _sun(rng, perigee_km):
    columns = {"axis": axis(rng)}
    if rng.random() < 0.5:
        columns["secondary"] = str(rng.choice(["nadir", "velocity", "orbit_normal"]))
        columns["secondary_axis"] = np.cross(columns["axis"], direction(rng)).tolist()
    return columns


def _target(rng, perigee_km):
    horizon = np.degrees(np.arcsin(EARTH_RADIUS_M / (EARTH_RADIUS_M + 1e3 * perigee_km)))
    slew = {"slew_time": log_uniform(rng, 30, 600)} if rng.random() < 0.3 else {}
    return {"axis": axis(rng), "off_nadir": float(rng.uniform(0.1, 0.95) * horizon)} | slew


# For each pointing law, how to draw its columns. A law with no entry here is not drawn.
COLUMNS = {
    "nadir": _nadir,
    "sun": _sun,
    "inertial": lambda rng, perigee_km: {"quaternion": direction(rng, 4)},
    "any": lambda rng, perigee_km: {},
    "yaw_steering": lambda rng, perigee_km: {"max_rate": f"{rng.uniform(0.2, 0.6):.3f} deg/s"},
    "target": _target,
    "spin": lambda rng, perigee_km: {"axis": axis(rng), "rate": f"{rng.uniform(1, 30):.1f} rpm"},
}
DRAWN_LAWS = [law for law in LAWS if law in COLUMNS]
ARRAYS = [*LAYOUTS, "listed"]
HIGHEST_HELD_BY_TORQUERS_KM = 25_000


def mission(seed, index):
    """Laws and wheel arrays go round with the index, so that a few missions cover them all."""
    fields = _mission(seed, index)
    rng = np.random.default_rng([seed, index, 2])
    for slew in fields.get("slews", ()):
        slew |= _slew_shape(rng, slew, fields["modes"])
    if rng.random() < 0.3:
        fields["burns"] = [_burn(rng, fields, n) for n in range(1, rng.integers(2, 4))]
    has_wheels = "wheels" in fields or "wheel_layout" in fields
    spins = any(mode["pointing"] == "spin" for mode in fields["modes"])
    if has_wheels and not spins and rng.random() < 0.3:
        fields = _biased(rng, fields)
    return fields


def mission_at(body, seed, index):
    """The spacecraft and hardware of `mission` at another body, with thrusters to dump."""
    fields, rng = mission(seed, index), np.random.default_rng([seed, index, 3])
    gone = (
        "altitude",
        "perigee",
        "apogee",
        "arg_",
        "inclination",
        "raan",
        "ltan",
        "torquer",
        "act",
    )
    fields = {name: value for name, value in fields.items() if not name.startswith(gone)}
    fields |= _thrusters(fields) | {"central_body": body}
    if body == "sun":
        nearest = log_uniform(rng, 0.3, 5)
        modes = [mode | _in_cruise(mode) for mode in fields["modes"]]
        return fields | {
            "nearest_distance": f"{nearest} au",
            "farthest_distance": f"{nearest * rng.uniform(1, 2)} au",
            "dump_interval": f"{log_uniform(rng, 0.1, 14)} d",
            "modes": modes,
        }
    perigee = log_uniform(rng, {"moon": 30, "mars": 180}[body], 3000)
    for mode in fields["modes"]:
        if "off_nadir" in mode:  # within the horizon of the smaller body
            mode["off_nadir"] = min(
                mode["off_nadir"], np.degrees(np.arcsin(1700 / (1740 + perigee)))
            )
    return fields | {
        "perigee_altitude_km": perigee,
        "apogee_altitude_km": perigee + (rng.random() < 0.4) * log_uniform(rng, 100, 10_000),
        "inclination": rng.uniform(0, 110),
    }


def _in_cruise(mode):
    """What turns a mode that follows the nadir into one that does not."""
    if mode["pointing"] in ("inertial", "any", "spin") or mode.get("secondary") == "orbit_normal":
        return {}
    blank = dict.fromkeys(mode.keys() - {"name"})
    return blank | {"pointing": "sun", "axis": mode.get("axis", [0, 0, 1])}


def _mission(seed, index):
    rng = np.random.default_rng([seed, index])
    orbit, perigee_km, period = _orbit(rng)
    fields = {"name": f"Mission {seed}-{index}", "required_margin": 1} | orbit | _spacecraft(rng)
    fields["epoch"] = f"{rng.integers(2022, 2029)}-{rng.integers(1, 13):02}-01"
    fields["lifetime"] = f"{rng.choice([0.5, 2, 5])} yr"
    fields["orbit_maintained"] = True  # a flight keeps to one height
    if rng.random() < 0.3:
        fields["activity"] = str(rng.choice(["low", "mean", "high"]))
    if rng.random() < 0.3:
        fields["pointing_error"] = log_uniform(rng, 0.05, 5)

    laws = [DRAWN_LAWS[index % len(DRAWN_LAWS)]]
    if rng.random() < 0.3:
        laws.append(str(rng.choice(DRAWN_LAWS)))
    fields["modes"] = [
        {"name": f"{law} {number}", "pointing": law, **COLUMNS[law](rng, perigee_km)}
        for number, law in enumerate(laws, 1)
    ]

    has_torquers = rng.random() < (0.7 if perigee_km < 2000 else 0.2)
    fields |= _torquers(rng) if has_torquers else _thrusters(fields)
    if "spin" in laws:  # it needs no wheels, and they could not turn its axis
        fields |= {"slews": [_slew(rng, fields["mass"])]} if rng.random() < 0.3 else {}
        return fields if set(laws) == {"spin"} else _with_no_wheels(fields, perigee_km)
    if rng.random() < 0.07:
        return _with_no_wheels(fields, perigee_km)
    fields |= _wheels(rng, ARRAYS[index % len(ARRAYS)])
    if rng.random() < 0.35:
        fields["dump_interval"] = min(period * log_uniform(rng, 0.2, 15), 7 * 86400.0)
    if rng.random() < 0.3:
        fields["slews"] = [_slew(rng, fields["mass"]) for _ in range(rng.integers(1, 3))]
    if rng.random() < 0.15:
        fields["tip_off_rate"] = f"{log_uniform(rng, 0.1, 3):.3g} deg/s"
    return fields


def _orbit(rng):
    """Its fields, its perigee in km and its period."""
    kind = rng.choice(
        ["low", "synchronous", "medium", "stationary", "oval", "transfer"],
        p=[0.35, 0.15, 0.1, 0.15, 0.13, 0.12],
    )
    perigee = apogee = log_uniform(rng, 250, 1200)
    plane = {"inclination": rng.uniform(0, 180 if rng.random() < 0.15 else 100)}
    if kind == "synchronous":
        plane = {"ltan": f"{rng.integers(24)}:30"}
    elif kind == "medium":
        perigee = apogee = log_uniform(rng, 1200, 30_000)
    elif kind == "stationary":
        perigee = apogee = 35_786.0
        plane = {"inclination": log_uniform(rng, 0.01, 15)}
    elif kind == "oval":
        apogee = perigee + log_uniform(rng, 100, 5000)
    elif kind == "transfer":
        apogee = rng.uniform(15_000, 40_000)

    size = {"altitude_km": perigee}
    if apogee > perigee:
        size = {"perigee_altitude_km": perigee, "apogee_altitude_km": apogee}
        size |= {"arg_perigee": rng.uniform(0, 360)} if rng.random() < 0.3 else {}
    if "inclination" in plane and rng.random() < 0.3:
        plane["raan"] = rng.uniform(0, 360)
    return size | plane, perigee, float(orbit_period_s(EARTH_RADIUS_M + 500 * (perigee + apogee)))


def _spacecraft(rng):
    """A box, from a 1U CubeSat to 3 t, with up to two wings. The inertia is that of its parts."""
    mass = log_uniform(rng, 1.3, 3000)
    density = 1300 * (mass / 1.3) ** -0.25
    shape = rng.uniform(0.6, 1.6, 3)
    size = shape * (mass / density / shape.prod()) ** (1 / 3)
    parts = [{"shape": "box", "size": size.tolist(), "material": str(rng.choice(MATERIALS))}]
    second_moments = mass * size**2 / 12

    width, length = size[0] * rng.uniform(0.6, 1), size[1] * rng.uniform(1, 4)
    tracking = {"tracks_sun_about": [0, 1, 0]} if rng.random() < 0.4 else {}
    height = 0.0 if tracking else float(size[2] * rng.uniform(-0.5, 0.5))
    for side in (1, -1)[: rng.choice([0, 1, 2], p=[0.25, 0.15, 0.6])]:
        center = [0.0, float(side * 0.55 * (size[1] + length)), height]
        wing = {"shape": "plate", "size": [float(width), float(length)], "center": center}
        parts.append(wing | {"material": "solar_cell"} | tracking)
        spread = np.square(center) + np.square([width, length, 0]) / 12
        second_moments += min(3 * width * length, 0.05 * mass) * spread

    moments = (second_moments.sum() - second_moments).tolist()
    fields = dict(zip(("i_xx", "i_yy", "i_zz"), moments, strict=True))
    fields |= {"mass": mass, "parts": parts}
    fields["center_of_mass"] = (rng.uniform(-0.05, 0.05, 3) * size).tolist()
    if rng.random() < 0.5:
        fields |= {"i_xz": float(rng.uniform(-0.2, 0.2) * second_moments.min())}
        fields |= {"products": "tensor"}
    dipole, how = mass * log_uniform(rng, 1e-3, 1e-2), rng.integers(3)
    if how:
        vector = (dipole * np.array(direction(rng))).tolist()
        fields["residual_dipole"] = dipole if how == 1 else vector
    return fields


def _wheels(rng, array):
    """Every rating is 1, or near it for listed wheels that differ."""
    redundancy = {"wheel_redundancy": array != "orthogonal" and bool(rng.random() < 0.5)}
    if array != "listed":
        return {"wheel_layout": array, "wheel_torque": 1.0, "wheel_momentum": 1.0} | redundancy
    count, cant = rng.integers(4, 7), np.radians(rng.uniform(20, 55))
    around = 2 * np.pi * (np.arange(count) + rng.uniform(-0.15, 0.15, count)) / count
    wheels = [
        {
            "axis": [float(np.cos(cant) * np.cos(a)), float(np.sin(cant)),
                     float(np.cos(cant) * np.sin(a))],
            "torque": rng.uniform(0.7, 1),
            "momentum": rng.uniform(0.7, 1),
        }
        for a in around
    ]  # fmt: skip
    return {"wheels": wheels} | redundancy


def _torquers(rng):
    duty = {"torquer_duty": rng.uniform(0.5, 0.9)} if rng.random() < 0.4 else {}
    return {"torquer_dipole": 1.0} | duty


def _with_no_wheels(fields, perigee_km):
    """Torquers alone cannot pass in a high orbit, so thrusters take their place there."""
    if fields.get("apogee_altitude_km", perigee_km) < HIGHEST_HELD_BY_TORQUERS_KM:
        return fields
    return {n: v for n, v in fields.items() if not n.startswith("torquer")} | _thrusters(fields)


def _thrusters(fields):
    lever = max(fields["parts"][0]["size"]) / 2
    return {"thruster_force": 1.0, "thruster_lever": lever, "thruster_isp": 220}


def _slew(rng, mass):
    angle, rate = rng.uniform(10, 180), log_uniform(rng, 0.1, 2) * (mass / 1.3) ** -0.2
    about = {"axis": axis(rng)} if rng.random() < 0.5 else {}
    return {"angle": angle, "duration": angle / rate} | about


def _slew_shape(rng, slew, modes):
    settle = slew["duration"] * rng.uniform(0.05, 0.4) if rng.random() < 0.5 else 0.0
    shape = {"settle": settle}
    if rng.random() < 0.5:
        mean_rate = slew["angle"] / (slew["duration"] - settle)
        shape["max_rate"] = f"{mean_rate * rng.uniform(1.1, 2.2)} deg/s"
    if rng.random() < 0.5:
        shape["modes"] = [modes[rng.integers(len(modes))]["name"]]
    return shape


def _burn(rng, fields, number):
    """Chemical for minutes, or electric for days. It is aimed near the centre of mass."""
    is_electric, along = rng.random() < 0.5, np.array(axis(rng))
    size = max(fields["parts"][0]["size"])
    aside = 0.005 * size * rng.random() * np.array(direction(rng))
    push, seconds = ((1e-6, 5e-5), (1e5, 2.6e6)) if is_electric else ((1e-3, 2e-2), (10, 600))
    return {
        "name": f"{'electric' if is_electric else 'chemical'} {number}",
        "force": fields["mass"] * log_uniform(rng, *push),
        "position": (fields["center_of_mass"] + aside - size / 2 * along).tolist(),
        "direction": along.tolist(),
        "misalignment": rng.uniform(0.05, 1),
        "duration": log_uniform(rng, *seconds),
    }


def _biased(rng, fields):
    """Mostly along the pitch axis; and in a nadir mode, sometimes with that wheel alone."""
    size = fields["i_yy"] * log_uniform(rng, 1e-3, 5e-2)
    if fields["modes"][0]["pointing"] == "nadir" and rng.random() < 0.6:
        gone = ("wheel_layout", "wheel_torque", "wheel_momentum", "slews", "tip_off_rate")
        return {name: value for name, value in fields.items() if name not in gone} | {
            "modes": [{"name": "nadir", "pointing": "nadir"}],
            "wheels": [{"axis": [0, 1, 0], "torque": 1.0, "momentum": 1.0}],
            "wheel_redundancy": False,
            "momentum_bias": [0, -size, 0],
        }
    along = np.array([0, -1, 0] if rng.random() < 0.6 else direction(rng))
    return fields | {"momentum_bias": (size * along).tolist()}
