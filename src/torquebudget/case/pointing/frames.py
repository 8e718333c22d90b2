"""How a body is held: in a frame, turned from it, and perhaps free to turn further."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from torquebudget.core.frames import Array, in_body, matrix_from_quaternion, norm, turn_about, unit
from torquebudget.core.products import times
from torquebudget.core.quantity import Numeric
from torquebudget.environment.bodies import Body

if TYPE_CHECKING:
    from torquebudget.environment.conditions import Conditions
    from torquebudget.environment.timeline import Timeline

NO_TURN = np.array([1.0, 0.0, 0.0, 0.0])
_ASKEW = np.array([3e-10, -5e-10, 7e-10])  # settles a frame whose two directions coincide


class Motion(NamedTuple):
    """Attitudes, with the body's rate and its rate of change in inertial axes; None for at rest."""

    inertial_from_body: Array
    rate: Array | None = None
    acceleration: Array | None = None

    @property
    def body_rate(self) -> Array:
        if self.rate is None:
            return np.zeros(self.inertial_from_body.shape[:-1])
        return in_body(self.inertial_from_body, self.rate)


class Where(NamedTuple):
    """The columns of `Conditions` that a frame is laid on."""

    time: Array
    position: Array
    velocity: Array
    sun: Array

    @classmethod
    def of(cls, conditions: "Where | Conditions") -> "Where":
        return cls(*(getattr(conditions, name) for name in cls._fields))


class Circuit(NamedTuple):
    """What a law may need to know of the orbit. In a study, the numbers may be columns."""

    body: Body
    perigee_radius: Numeric
    apogee_radius: Numeric
    period: Numeric

    @classmethod
    def between(cls, body: Body, perigee_radius: Numeric, apogee_radius: Numeric) -> "Circuit":
        period = 2 * np.pi * np.sqrt(((perigee_radius + apogee_radius) / 2) ** 3 / body.mu)
        return cls(body, perigee_radius, apogee_radius, period)

    @property
    def eccentricity(self) -> Numeric:
        low, high = self.perigee_radius, self.apogee_radius
        return (high - low) / (high + low)

    @property
    def perigee_rate(self) -> Numeric:
        return np.sqrt(self.body.mu * (1 + self.eccentricity) / self.perigee_radius**3)


class Freedom(IntEnum):
    """The turn that a mode leaves open. Its value is how many parts of a quaternion may vary."""

    NONE = 0
    ABOUT_X = 2  # of the frame
    ANY = 4


@dataclass(frozen=True)
class Pointing:
    """A frame that the body is held in, and how it is turned from that frame.

    What a mode leaves open is a further turn in between, given as a quaternion of any length.
    """

    frame: Callable[[Where], Motion]
    frame_from_body: Array
    freedom: Freedom = Freedom.NONE
    rotates: bool = True  # false if the frame gives no rate
    timeline: "Timeline | None" = None  # if the body makes the manoeuvres of a table
    number: int = 0  # its place among its mode's ways
    manoeuvres: bool = False  # true if it has `brief_times`
    spin: Array | None = None  # rad/s in body axes, on top of the motion; torques are averaged
    search_share: float = 1.0  # of the usual trials: less will do if its figures have few peaks
    circuit: Circuit | None = None  # the orbit that it is flown in

    @property
    def orbit(self) -> Circuit:
        assert self.circuit is not None, "this way of pointing needs its orbit: see Mode.ways"
        return self.circuit

    @property
    def turns_freely(self) -> bool:
        """Whether its open turn reaches every attitude, so that a pointing error adds nothing."""
        return self.freedom == Freedom.ANY

    @property
    def covers_every_attitude(self) -> bool:
        return self.turns_freely and self.spin is None

    @property
    def dumps_empty(self) -> bool:
        """Whether a dump may empty the wheels. If not, it leaves them a manoeuvre's momentum."""
        return self.timeline is None and not self.manoeuvres

    @property
    def is_plain(self) -> bool:
        """Whether it keeps still in the orbit frame or among the stars."""
        return self.dumps_empty and self.spin is None

    def motion(
        self, conditions: "Where | Conditions", turn: Array = NO_TURN, error: Array | None = None
    ) -> Motion:
        """For conditions of shape ``(..., samples)`` and turns of shape ``(..., 4)``.

        ``error`` is a last turn of the body, away from where it should point: a rotation vector.
        """
        at = Where.of(conditions)
        frame, offset = self.frame_at(at, turn)
        if error is not None and error.any():
            angle = norm(error)
            offset = offset @ turn_about(error / np.maximum(angle, 1e-300)[..., None], angle)
        of_each_orbit = np.broadcast_to(offset, (*frame.inertial_from_body.shape[:-3], 3, 3))
        return frame._replace(inertial_from_body=times(frame.inertial_from_body, of_each_orbit))

    def frame_at(self, at: Where, turn: Array) -> tuple[Motion, Array]:
        """The frame, and ``frame_from_body`` in each orbit. A law may read the turn otherwise."""
        frame, offset = self.frame(at), self.frame_from_body
        if self.freedom:
            offset = matrix_from_quaternion(self.settled(frame, at, turn)) @ offset
        return frame, offset

    def brief_times(self, where: Callable[[Array], Where], turn: Array, fineness: int) -> Array:
        """Times that resolve one orbit's manoeuvres: equally many in each, from its first sample.

        ``where`` gives the orbits at such times. ``fineness`` multiplies how many there are.
        """
        return np.empty((*turn.shape[:-1], 0))

    def settled(self, frame: Motion, at: Where, turn: Array) -> Array:
        """The turn that is really made. A search may bend it towards a narrow peak."""
        return turn


def orbit_frame(at: Where) -> Motion:
    from torquebudget.dynamics.orbit_frame import orbit_axes

    return Motion(*orbit_axes(at.position, at.velocity))


def held(inertial_from_frame: Array, at: Where) -> Motion:
    """A frame at rest."""
    return Motion(np.broadcast_to(inertial_from_frame, (*at.time.shape, 3, 3)).copy())


def frozen_frame(at: Where) -> Motion:
    """Inertial, but laid on the orbit and the Sun, so that a turn means the same in any orbit."""
    return held(triad(first_normal(at), at.sun[..., :1, :]), at)


def laid_along(axis: Array) -> Array:
    """A ``frame_from_body`` that puts a body axis on the frame's x."""
    return triad(axis, np.eye(3)[np.argmin(np.abs(axis))]).T


def first_normal(at: Where) -> Array:
    """The orbit's normal at the first sample."""
    return unit(np.cross(at.position[..., :1, :], at.velocity[..., :1, :]))


def triad(x: Array, towards_y: Array) -> Array:
    """The frame with the unit vector ``x`` as its first column."""
    z = np.cross(x, towards_y + _ASKEW)
    z /= norm(z)[..., None]
    return np.stack([x, np.cross(z, x), z], axis=-1)
