"""The sources of torque. The worst case, the sweep, the drift and the workbook loop over these."""

from importlib import import_module

from torquebudget.analysis.flight.sources.source import Allowance, Source
from torquebudget.relations.torques import CLOSED_FORMS

# Each declares a ``SOURCE``.
_FILES = ("gravity", "sunlight", "earthlight", "dipole", "air", "body")

SOURCES: dict[str, Source] = {
    source.key: source for source in (import_module(f"{__name__}.{name}").SOURCE for name in _FILES)
}
OF_THE_AIR = [source for source in SOURCES.values() if source.follows_activity]
THAT_AGE = [source for source in SOURCES.values() if source.follows_age]
# What the demands add to the total of the four closed forms.
FURTHER_LOADS = [
    *(Allowance(key, key) for key in SOURCES if key not in CLOSED_FORMS),
    *(allowance for source in SOURCES.values() for allowance in source.allowances),
]
FURTHER_SOURCES = {key: s.label for key, s in SOURCES.items() if key not in CLOSED_FORMS}
SWEPT_TORQUES = {key: source.label for key, source in SOURCES.items()} | {"total": "Total"}
_LABELS = {step.name: step.label for source in SOURCES.values() for step in source.bound.steps}
WORST_TORQUES = {
    key: _LABELS[key] for key in (*CLOSED_FORMS, *(load.peak for load in FURTHER_LOADS))
}
