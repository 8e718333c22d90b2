"""A sweep's figures for other values of the dipole, the mass properties and the density."""

from typing import NamedTuple


class Uses(NamedTuple):
    """What the sizing takes from a sweep depends on these, which the sweep itself does not read."""

    has_torquers: bool
    slewed: tuple[int, ...]  # the modes in which slews are made
