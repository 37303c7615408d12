"""Prove derivations again, and try each proved statement on data with the evaluator."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from slr_sym.crosscheck.report import Check, Section
from slr_sym.errors import InputError
from slr_sym.kernel import Fact, Undecided
from slr_sym.language.nodes import Moment
from slr_sym.language.walk import contains
from slr_sym.oracle.population_search import PopulationExample, population_examples
from slr_sym.oracle.search import Example, examples
from slr_sym.proof import Derivation
from slr_sym.proof.blocks import Result
from slr_sym.proof.working import StepError

DATA_SETS = 2


def check_derivations(
    derivations: Iterable[Derivation], progress: Callable[[str], None] = lambda _: None
) -> tuple[Section, ...]:
    """What is proved, what is cited, and what is checked on data: a section each."""
    proved, evaluated = [], []
    citers: dict[Fact, list[str]] = {}
    fresh = [each.afresh() for each in derivations]
    for number, derivation in enumerate(fresh, 1):
        progress(f"Proving {derivation.name} ({number} of {len(fresh)})")
        try:
            steps = len(derivation.steps)
        except (StepError, InputError, Undecided) as error:
            proved.append(Check(derivation.name, ("", "", ""), False, " ".join(str(error).split())))
            continue
        theorems = [result for result in derivation.results if isinstance(result, Result)]
        cited = [result for result in derivation.results if result.cited]
        counts = steps, len(derivation.results) - len(cited), len(cited)
        proved.append(Check(derivation.name, tuple(map(str, counts)), True))
        for fact in frozenset().union(*(result.cited for result in cited)):
            citers.setdefault(fact, []).append(derivation.name)
        evaluated += theorems
    progress("Trying each result on data")
    return (
        Section(
            "Proved again by the kernel, for every n; a result that rests on a citation is counted apart",
            ("Derivation", "Steps proved", "Results proved", "Results cited", "Result"),
            tuple(proved),
        ),
        Section(
            "Cited, and not proved here",
            ("Theorem", "Derivations that rest on it", ""),
            tuple(Check(fact, (str(len(citers[fact])),), None) for fact in Fact if fact in citers),
        ),
        Section(
            "Checked on small data sets by the exact evaluator, which shares no algebra with the kernel",
            ("Kind", "Results", "Hold", "Result"),
            (
                _evaluated("with E, Var or Cov", [result for result in evaluated if _has_moment(result)]),
                _evaluated("other results", [result for result in evaluated if not _has_moment(result)]),
            ),
        ),
    )


def _has_moment(result: Result) -> bool:
    return contains(result.statement.lhs, Moment) or contains(result.statement.rhs, Moment)


def _examples(result: Result) -> Iterator[Example | PopulationExample]:
    if result.setting.predictors == "fixed":
        return examples(result.statement, result.setting, result.given)
    return population_examples(result.statement, result.setting, result.given)


def _evaluated(kind: str, results: list[Result]) -> Check:
    faults = []
    for result in results:
        found = list(islice(_examples(result), DATA_SETS))
        if not found or not all(example.holds for example in found):
            faults.append(
                f"{result.label} {'is false on a data set' if found else 'has a value on no data set'}"
            )
    return Check(kind, (str(len(results)), str(len(results) - len(faults))), not faults, "; ".join(faults))
