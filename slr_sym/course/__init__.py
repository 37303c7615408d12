"""The built-in derivations, one topic a file. Each is proved the first time that it is used."""

import difflib
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from slr_sym.errors import InputError
from slr_sym.proof import Derivation

CORE_TOPICS = {
    "least-squares": "Least squares",
    "bias": "Bias",
    "standard-errors": "Standard errors",
    "inference": "Tests and confidence intervals",
    "goodness-of-fit": "Goodness of fit",
}
TOPICS = CORE_TOPICS | {
    "optimality": "Why least squares?",
    "distributions": "Sampling distributions",
    "prediction": "Prediction",
    "diagnostics": "Leverage and residuals",
    "model-checking": "Checking the model",
    "geometry": "Other views of the line",
    "matrix-form": "Matrix form",
    "through-origin": "Regression through the origin",
    "unequal-variances": "Unequal variances",
    "other-estimators": "Other estimators of the slope",
    "two-predictors": "Two predictors",
    "multiple-regression": "Multiple regression",
    "beyond-least-squares": "Beyond least squares",
    "random-predictors": "Random predictors",
}
FURTHER_FILES: dict[str, tuple[str, ...]] = {
    "prediction": ("calibration",),
    "multiple-regression": (
        "multiple_inference",
        "multiple_examples",
        "multiple_slides",
        "multiple_exercises",
    ),
    "beyond-least-squares": ("beyond_examples", "beyond_slides", "multiple_exercises"),
    "model-checking": ("remedies", "departures"),
}
"""Where a long topic goes on after its own file. One that holds derivations names the topic, as `TOPIC`."""


@dataclass(frozen=True)
class Topic:
    """One part of the course, with its derivations in the order that they are written."""

    name: str
    title: str
    derivations: tuple[Derivation, ...]


@cache
def topic(name: str) -> Topic:
    """The topic with this name. Loading it proves nothing yet."""
    files = (name.replace("-", "_"), *FURTHER_FILES.get(name, ()))
    found = (value for file in files for value in vars(import_module(f"{__name__}.{file}")).values())
    own = dict.fromkeys(d for d in found if isinstance(d, Derivation) and d.topic == name)
    return Topic(name, TOPICS[name], tuple(own))


def core() -> list[Derivation]:
    """The derivations of the core lecture."""
    return [derivation for name in CORE_TOPICS for derivation in topic(name).derivations]


def everything() -> list[Derivation]:
    """All the built-in derivations."""
    return [derivation for name in TOPICS for derivation in topic(name).derivations]


def select(name: str) -> tuple[Derivation, ...]:
    """A topic's derivations, or the one with this name."""
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted in TOPICS:
        return topic(wanted).derivations
    for derivation in (d for each in TOPICS for d in topic(each).derivations):
        if derivation.name == wanted:
            return (derivation,)
    names = [*TOPICS, *(derivation.name for derivation in everything())]
    near = [each for each in names if wanted in each.split("-")] or difflib.get_close_matches(
        wanted, names, n=1
    )
    hint = f"did you mean {' or '.join(near[:4])}? " if near else ""
    raise InputError(f"no result or topic is called {name!r}: {hint}`slr-sym list` shows them all")
