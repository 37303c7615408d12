"""Send generated cases through every route, and let the oracle judge what comes back.

A proof is judged under its printed conditions alone, on data that are often degenerate. Run it at length with
`python -m tests.generated.routes COUNT [FIRST_SEED]`.
"""

import inspect
import math
import random
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path

import slr_sym as slr
from slr_sym import oracle
from slr_sym.language.nodes import Relation, free_indices, rows
from slr_sym.proof.hypotheses import on_data
from slr_sym.symbols import beta0, beta1, i, j, mu, sigma, x, y
from tests.generated.claims import Generator
from tests.generated.spelling import Speller


def data_sets(rng, centred):
    """Small data, in which equal values, zeros and n = 1, 2 or 3 are common."""
    for size in (4, 1, 2, 3, 3, 4, 2):
        spread = rng.choice([[2], [-1, 0, 1], range(-6, 9), range(-6, 9), range(1, 9)])
        values = {column: [Fraction(rng.choice(spread)) for _ in range(size + 1)] for column in (x, y)}
        if centred:
            values[x][0] -= sum(values[x][:size])
        values |= {constant: [Fraction(rng.randint(-3, 4))] for constant in (beta0, beta1, mu)}
        values[sigma] = [Fraction(rng.randint(1, 3))]
        yield oracle.Data(size, values, {i: rng.randint(1, size), j: rng.randint(1, size)})


class Trial:
    """One case, by each route. `faults` lists the wrong verdicts and the crashes."""

    def __init__(self, seed):
        self.seed, self.rng = seed, random.Random(-seed)
        self.generator = Generator(seed)
        self.case = case = self.generator.case()
        self.setting, self.hypotheses = case.setting, on_data(case.given, case.setting)
        centred = any(not fact.compares_rows for fact in self.hypotheses)
        self.evaluators = [oracle.Evaluator(data, self.setting) for data in data_sets(self.rng, centred)]
        self.speller = Speller(self.rng, case.model)
        self.latex = self.speller.chain(case.terms, case.ops)
        self.faults, self.tally = [], Counter(claims=len(case.links))

    def run(self, folder):
        for route in (self.as_expressions, self.as_latex, self.in_notes, self.compiled, self.derived):
            try:
                route(folder)
            except Exception:
                self.fault(route.__name__, traceback.format_exc())
        return self

    def fault(self, route, what):
        self.faults.append(
            f"seed {self.seed}, {route}: {what}\n    {self.latex}\n    given {self.case.given}"
        )

    def meeting(self, conditions):
        for evaluator in self.evaluators:
            try:
                if all(
                    evaluator.orders_rows(fact) if fact.compares_rows else evaluator.holds(fact)
                    for fact in on_data(conditions, self.setting)
                ):
                    yield evaluator
            except oracle.NoValue:
                continue

    def judge_proof(self, route, claim, conditions):
        for evaluator in self.meeting(conditions):
            try:
                holds = evaluator.holds(claim)
            except oracle.NoValue as reason:
                holds = isinstance(reason, oracle.evaluate.TooLarge) or "new error" in str(reason)
            self.tally["evaluations"] += 1
            if not holds:
                return self.fault(
                    route, f"{claim} is proved provided {conditions}, and fails on {evaluator.data}"
                )
        return None

    def judge_refutation(self, route, claims):
        if not any(oracle.counterexample(claim, self.setting, self.hypotheses, tries=60) for claim in claims):
            self.fault(route, f"{claims} is refuted, and the oracle finds nothing against it")

    def as_expressions(self, _):
        self.verdicts = [slr.prove(link, self.case.model, given=self.case.given) for link in self.case.links]
        for link, verdict in zip(self.case.links, self.verdicts, strict=True):
            self.tally[f"prove, expression: {verdict.status}"] += 1
            repr(verdict)
            if verdict:
                self.judge_proof("prove", link, verdict.conditions)
            elif verdict.status == "refuted":
                evaluator = oracle.Evaluator(verdict.counterexample.example.data, self.setting)
                if evaluator.holds(link) or not all(
                    f.compares_rows or evaluator.holds(f) for f in self.hypotheses
                ):
                    self.fault("prove", f"the counterexample to {link} is none")

    def as_latex(self, _):
        case = self.case
        given = [self.speller.relation(fact) for fact in case.given]
        verdict = slr.prove(self.latex, case.model, given=given)
        self.tally[f"prove, LaTeX: {verdict.status}"] += 1
        repr(verdict)
        if verdict.status == "refuted":
            self.judge_refutation("prove LaTeX", case.links)
        elif verdict:
            # Where the spelling has two readings, the verdict must hold in the one that it prints.
            for claim in [verdict.claim] if self.speller.ambiguous else case.links:
                self.judge_proof("prove LaTeX", claim, verdict.conditions)

    def in_notes(self, folder):
        case, speller = self.case, self.speller
        line = r"\beta_0 + \beta_1 x_i" if case.model.has_intercept else r"\beta_1 x_i"
        assumed = " for ".join(f"${speller.relation(fact)}$" for fact in case.given)
        lead = self.rng.choice(["", "Then", "We arrive at", "We need the weighted sum", "It follows that"])
        opening = f"The model is $y_i = {line} + {speller.error}_i$. " + (
            f"Assume {assumed}." if assumed else ""
        )
        path = Path(folder, "notes.md")
        path.write_text(f"{opening}\n\n{lead}\n$$ {self.latex} $$\n", "utf-8")
        findings = [finding for finding in slr.check(path) if finding.line > 1]
        if len(findings) != len(case.links):
            return self.fault("check", f"{len(findings)} findings for {len(case.links)} links")
        for link, verdict, finding in zip(case.links, self.verdicts, findings, strict=True):
            self.tally[f"check: {finding.status}"] += 1
            if finding.status in ("refuted", "malformed"):
                if verdict:
                    self.fault("check", f"{link} is true, and is called {finding.status}: {finding.detail}")
            elif finding.status == "proved" and not speller.ambiguous:
                printed = [fact for fact in verdict.conditions if str(fact) in finding.detail]
                if verdict.status != "undecided":
                    self.judge_proof(f"check ({finding.detail})", link, [*self.hypotheses, *printed])
        return None

    def compiled(self, _):
        value = self.rng.choice(self.case.terms)
        if free_indices(rows(value)):
            return
        try:
            function = slr.lambdify(value, self.generator.stated)
        except ValueError:
            self.tally["lambdify: refused"] += 1
            return
        for evaluator in self.rng.sample(self.evaluators, 2):
            try:
                truth = float(evaluator.value(value))
            except oracle.NoValue:
                truth = None
            try:
                found = function(**_keywords(function, evaluator.data))
            except ValueError:
                self.tally["lambdify: refused"] += 1
                continue
            self.tally["lambdify: value"] += 1
            if truth is None or not math.isclose(found, truth, rel_tol=1e-12, abs_tol=1e-20):
                self.fault("lambdify", f"{value} is {truth} on {evaluator.data}, not {found}")

    def derived(self, _):
        if self.seed % 5:
            return
        moment, case = self.generator.moment(), self.case
        as_latex = self.seed % 10 == 0
        speller = Speller(self.rng, case.model)
        try:
            derivation = slr.derive(
                speller.spell(moment) if as_latex else moment, case.model, given=case.given
            )
        except ValueError:
            if not as_latex:
                raise
            self.tally["derive: unread"] += 1
            return
        self.tally[f"derive: {derivation.status}"] += 1
        derivation.text(), derivation.latex()
        if derivation.status == "proved":
            claim = derivation.statement if speller.ambiguous else Relation(moment, "=", derivation.result)
            self.judge_proof("derive", claim, derivation.conditions)


def _keywords(function, data):
    known = {"n": data.n, "x0": data.values[x][-1], "y0": data.values[y][-1]}
    known |= {column.label: [int(v) for v in data.values[column][: data.n]] for column in (x, y)}
    known |= {constant.label: data.values[constant][0] for constant in (beta0, beta1, mu, sigma)}
    return {name: known[name] for name in inspect.signature(function).parameters if name in known}


def run(seeds):
    """How often each route gave each outcome, and all that went wrong."""
    tally, faults = Counter(), []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for seed in seeds:
            trial = Trial(seed).run(folder)
            tally += trial.tally
            faults += trial.faults
    return tally, faults


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1000
    batches = [range(start, min(start + 50, first + count)) for start in range(first, first + count, 50)]
    outcomes, wrong = Counter(), 0
    with ProcessPoolExecutor() as pool:
        for counted, found in pool.map(run, batches):
            outcomes, wrong = outcomes + counted, wrong + len(found)
            print("".join(f"{fault}\n" for fault in found), end="", flush=True)
    print(
        *(f"{number:8} {outcome}" for outcome, number in sorted(outcomes.items())),
        f"{wrong:8} faults",
        sep="\n",
    )
    sys.exit(bool(wrong))
