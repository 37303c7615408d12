"""Reading a document from top to bottom: learning what it defines, and judging what it claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from slr_sym import kernel
from slr_sym.checker import conventions, prose
from slr_sym.checker.defining import define, learn
from slr_sym.checker.findings import Finding, Status
from slr_sym.checker.glossary import Glossary
from slr_sym.checker.judging import cases, laws
from slr_sym.checker.judging.attempts import Attempt, Claim
from slr_sym.checker.judging.deciding import Decision, Outcome
from slr_sym.checker.judging.inequalities import RECENT
from slr_sym.checker.meaning import vocabulary
from slr_sym.checker.meaning.context import Context, Definition, Hypothesis
from slr_sym.checker.meaning.symbols import INDICES, Slot, head, is_numeric, key, symbols_in
from slr_sym.checker.prose import Cue, Prose
from slr_sym.checker.reading.chains import Chain, Link
from slr_sym.checker.reading.documents import Formula
from slr_sym.errors import InputError
from slr_sym.language.nodes import Moment, Named
from slr_sym.language.walk import contains, random_sources

# Symbols that mark a section as being about regression.
_TELLING = re.compile(
    r"(hat |tilde )?beta_[012]|hat (beta|alpha|[yY](_i)?|[eu]_i)|b_[01]|S_(?i:xy)|h_ii|RSS|SS[ER]|SST_x"
)
_HYPOTHESIS = Outcome(Status.DEFINITION, "a hypothesis")


def _claim(link: Link) -> Claim | None:
    left, right = link.left.tree, link.right.tree
    return Claim(left, link.sign.text.lstrip(":"), right) if left and right else None


def _found(formula: Formula, offset: int, latex: str, outcome: Outcome) -> tuple[Formula, Finding]:
    return formula, Finding(formula.source.name, formula.source.line(offset), latex, *outcome[:2])


class Notes:
    def __init__(self, chains: list[Chain], context: Context) -> None:
        self.chains, self.context = chains, context
        self.position, self.prose, self.glossary = 0, Prose(), Glossary(chains)
        trees = [[side.tree for side in chain.sides if side.tree] for chain in chains]
        keys = [{key(s) for tree in found for s in symbols_in(tree)} for found in trees]
        self.hatted = {spelled for found in keys for spelled in found if spelled.startswith("hat ")}
        context.regression_sections = {
            chain.first.formula.section
            for chain, found in zip(chains, keys, strict=True)
            if any(map(_TELLING.fullmatch, found))
        }
        sections = {chain.first.formula.section for chain in chains if chain.links}
        if 2 * len(context.regression_sections) > len(sections):  # the whole document is about regression
            context.regression_sections |= sections
        claims = filter(None, (_claim(chain.links[0]) for chain in chains if chain.links))
        equations = filter(None, (conventions.model_equation(claim, self.hatted) for claim in claims))
        size = conventions.size_roles(tree for found in trees for tree in found)
        context.roles = size | conventions.first_roles(equations, set().union(*keys)) | context.chosen
        self.settle_sums_of_squares()
        context.upcoming = self.upcoming

    def settle_sums_of_squares(self) -> None:
        """SSR means one thing from the first page, wherever it is defined."""
        for chain in self.chains:
            word = vocabulary.scalar(key(chain.first.tree)) if chain.links and chain.first.tree else None
            claim = _claim(chain.links[0]) if word and word.family in ("SSR", "ESS") else None
            if word and claim and word.family not in self.context.pins:
                define(
                    chain,
                    Decision(claim, replace(self.context, learned={}, section=chain.first.formula.section)),
                )

    def upcoming(self, slot: Slot) -> Definition | None:
        spelled, rows = slot
        word = vocabulary.column(spelled) if rows else vocabulary.scalar(spelled)
        usual = word and not (rows and word.standing is vocabulary.Standing.GUESS)
        found = self.glossary.after(self.position, self.context.section, slot)
        return None if usual or spelled in self.context.roles else found

    def findings(self) -> Iterator[tuple[Formula, Finding]]:
        for position, chain in enumerate(self.chains):
            self.move_to(position)
            first = chain.first
            if first.formula.problem or (first.tokens and not first.tokens[0].kind):
                yield _found(
                    first.formula,
                    first.formula.start,
                    first.written,
                    Outcome(Status.UNDECIDED, first.problem),
                )
            for side in chain.sides:
                if mistake := laws.interval(side.tree, self.decision):
                    sign = next(token for token in side.tokens if token.text == r"\pm")
                    yield _found(side.formula, sign.start, side.written, mistake)
            settled: dict[str, int] = {}
            for link in chain.links:
                if link.sign.text != "in" and not _is_about_indices(link):
                    yield _found(
                        link.right.formula, link.sign.start, link.written, self.outcome(chain, link, settled)
                    )

    def outcome(self, chain: Chain, link: Link, settled: dict[str, int]) -> Outcome:
        try:
            outcome = self.judge(chain, link, settled)
        except (InputError, kernel.Undecided) as problem:  # one formula never stops the rest
            return Outcome(Status.UNDECIDED, str(problem))
        if outcome.attempt and outcome.status is Status.PROVED and "SE" in outcome.attempt.reading.asked:
            settled["SE"] = outcome.attempt.reading.choices.get("SE", 0)
        if outcome.attempt and outcome.attempt.reading.unknown_estimates:
            settled["unknowns"] = 1
        named = head(chain.first.tree)
        defined = self.context.learned.get(named.slot) if named and outcome.status.is_mistake else None
        if named and defined and defined.body is link.left.tree:  # which side is meant is now in doubt
            self.context.learned[named.slot] = defined._replace(body=None)
        if outcome.theorem:
            older, recent = self.context.proved[:-RECENT], self.context.proved[-RECENT:]
            self.context.proved = [
                *[t for t in older if t.statement.op != "="][-100:],
                *recent,
                outcome.theorem,
            ]
        return outcome

    def move_to(self, position: int) -> None:
        """Take in what the prose and the neighbouring formulas say about the next chain."""
        self.position, context, chain = position, self.context, self.chains[position]
        if chain.first.formula.section != context.section:
            self.begin_section(chain.first.formula)
        words = self.prose.read(chain, self.chains[position - 1] if position else None)
        context.sentence = self.prose.number
        context.normal |= prose.mentions_normality(words)
        context.cases = (context.cases - {cases.DISTINCT, cases.SAME, cases.AT_MEAN}) | prose.announced(words)
        for near in self.chains[max(0, position - 3) : position + 4]:
            if near.last.tree and key(near.last.tree).lower() == "bar x" and near is not chain:
                context.cases.add(cases.AT_MEAN)
            if near.links and _is_about_indices(near.links[0]) and near.links[0].right.written in INDICES:
                context.cases.add(cases.SAME if near.links[0].sign.text == "=" else cases.DISTINCT)
        qualified = False
        for later in self.chains[position + 1 : position + 4] if not prose.is_qualifier(chain) else ():
            claim = _claim(later.links[0]) if later.links else None
            qualified = prose.is_qualifier(later) or (qualified and later.lead.strip() in ("", "and"))
            if not (qualified and claim and later.first.formula is chain.last.formula):
                break
            if attempt := next(self.decision(claim).readings(), None):
                self.suppose(later.links[0], attempt, Cue.SUPPOSES)

    def begin_section(self, formula: Formula) -> None:
        context = self.context
        elsewhere = context.section not in context.regression_sections
        for slot in context.defined_here:
            usual = vocabulary.scalar(slot[0]) or vocabulary.column(slot[0])
            if slot in context.learned and (context.learned[slot].body is None or (usual and elsewhere)):
                del context.learned[slot]
        context.section, context.hypotheses, context.cases = formula.section, [], set()
        context.defined_here, self.prose = set(), Prose()
        if prose.names_another_model(formula.heading):
            context.foreign = formula.source.line(formula.start)
        elif "simple" in formula.heading.lower():
            context.foreign = 0

    def decision(self, claim: Claim) -> Decision:
        doubts = ["the sentence speaks of a special case"] * self.prose.is_hedged
        doubts += ["the section speaks of standardised variables"] * (cases.STANDARD in self.context.cases)
        return Decision(claim, self.context, doubts, self.context.section in self.context.regression_sections)

    def judge(self, chain: Chain, link: Link, settled: dict[str, int]) -> Outcome:
        claim, leads = _claim(link), link is chain.links[0]
        if (
            link.left.tree
            and link.right.tree
            and is_numeric(link.right.tree)
            and re.fullmatch(r"[xX]_\w+", key(link.left.tree))
        ):
            self.prose.hypothetical = Cue.SUPPOSES  # the sentence goes on to speak of this value of x
        if claim is None:
            if leads and link.left.tree and link.sign.text in ("=", ":="):
                define(chain, self.decision(Claim(link.left.tree, "=", link.left.tree)))
            return Outcome(Status.UNDECIDED, link.left.problem or link.right.problem)
        decision, cue = self.decision(claim), self.prose.cue(chain)
        decision.settled = settled
        decision.doubts += ["words stand between its sides"] * link.guessed
        if leads and (stated := self.state_model(link, claim)):
            found = decision.favourable() if claim.op == "=" else stated
            return found if found.status is Status.MALFORMED else stated
        if claim.op == "~":
            self.context.normal |= laws.is_normal(claim.right)
            return laws.distribution(claim, self.decision)
        if claim.op == "approx":
            return Outcome(Status.UNDECIDED, "an approximation cannot be checked")
        named = head(claim.left)
        if leads and named and self.position in self.glossary.listed and not decision.holding():
            return learn(chain, decision, named) or decision.outcome()
        sets_a_letter = cue is Cue.SUPPOSES and (key(claim.right) or is_numeric(claim.right))
        if leads and claim.op == "=" and not sets_a_letter and (defined := define(chain, decision)):
            return self.noting_data(link, decision, cue, defined)
        return self.noting_data(link, decision, cue, self.judge_claim(chain, link, decision, cue))

    def judge_claim(self, chain: Chain, link: Link, decision: Decision, cue: Cue) -> Outcome:
        claim, context = decision.claim, self.context
        found = decision.favourable()
        attempt = found.attempt
        if attempt is None:
            flipped = Chain(link.right, chain.lead, [Link(link.right, link.sign, link.left)])
            trailing = found.status is Status.UNDECIDED and claim.op == "=" and link is chain.links[-1]
            reverse = self.decision(Claim(claim.right, "=", claim.left))
            return (define(flipped, reverse, new_only=True) if trailing else None) or found
        if found.status is Status.PROVED:
            if context.foreign and context.stated_in == context.section and "telling" in attempt.reading.seen:
                return Outcome(Status.CONDITIONAL, "holds in simple regression, which is not the model here")
            return found
        if len(chain.links) == 1 and (supposed := self.hypothesis(link, decision, found, cue)):
            return supposed
        if found.status is Status.UNDECIDED:
            if "estimat" in self.prose.sentence.lower() and _estimates_a_moment(attempt):
                decision.doubts.append("it may be meant as an estimate")
            if cases.ROBUST in context.cases and attempt.has_moments and random_sources(attempt.relation.rhs):
                decision.doubts.append("it may be a robust estimate")
            return decision.unfavourable(attempt)
        return found

    def state_model(self, link: Link, claim: Claim) -> Outcome | None:
        """Take up the model that the link states, if it states a new one."""
        context = self.context
        if regression := conventions.error_variance(claim, context.roles):
            if regression is context.regression:
                return None
            context.regression, context.stated_in = regression, context.section
            return Outcome(Status.DEFINITION, f"what follows is read {regression.says}")
        equation = conventions.model_equation(
            conventions.in_usual_letters(claim, context.chosen), self.hatted
        )
        if equation is None or (equation.fitted and "hat" not in str(claim) and not self.prose.fitting):
            return None  # y = mx + b is any line, unless the prose speaks of fitting it
        if equation.regression is vocabulary.ORDINARY and not equation.roles:
            return Outcome(Status.DEFINITION, "a model in named variables")
        if equation.regression is None:
            context.foreign, context.stated_in = link.line, context.section
            return Outcome(Status.DEFINITION, "a model that is not a simple regression")
        if equation.regression is vocabulary.NO_SLOPE:
            context.cases.add(cases.NULL)
            return Outcome(Status.DEFINITION, "the model with no slope")
        roles = conventions.with_roles(context.roles, equation.roles) | context.chosen
        changed, context.roles, context.foreign = roles != context.roles, roles, 0
        if not equation.fitted:
            changed |= equation.regression is not context.regression or context.stated_in < 0
            context.regression, context.stated_in = equation.regression, context.section
        for spelled in equation.roles if changed else ():
            context.learned.pop((spelled, 0), None)
        if equation.fitted and key(claim.left).lower() == "y":
            return Outcome(Status.DEFINITION, "the equation of the fitted line")
        says = equation.regression.says or "in the ordinary model"
        return Outcome(Status.DEFINITION, f"what follows is read {says}") if changed else None

    def hypothesis(self, link: Link, decision: Decision, found: Outcome, cue: Cue) -> Outcome | None:
        """Take a link as a hypothesis, if the prose brings it in as one or it constrains a free symbol."""
        assert found.attempt
        (reading, relation), (left, op, right) = found.attempt, decision.claim
        if any(replace(known.relation, every=False) == relation for known in self.context.hypotheses):
            self.prose.hypothetical = cue
            return _HYPOTHESIS
        if found.status is Status.CONDITIONAL:
            return (
                _HYPOTHESIS
                if cue is not Cue.NONE and not {"parameter", "y"} & reading.seen and self.announce(link)
                else None
            )
        sides = (relation.lhs, relation.rhs)
        fixed = not any(random_sources(side) or contains(side, Moment) for side in sides)
        if cue is Cue.NONE and fixed and not link.right.formula.display and self.prose.opens_with_assumption:
            cue = Cue.ASSUMES
        if cue is Cue.NONE and not (reading.free and fixed and is_numeric(right)):
            return None
        # "Let Sxx = ..." and "setting Σxᵢ(...) = 0" are claims all the same.
        if op == "=" and not (key(right) or decision.is_data()):
            if isinstance(relation.lhs, Named) and key(left) and not is_numeric(right) and cue is Cue.ASSUMES:
                return None
            if "coefficient" in reading.seen or isinstance(relation.lhs, Named):
                decision.doubts.append("it may be a hypothesis")
                if (mistake := decision.unfavourable(found.attempt)).status.is_mistake:
                    return mistake
        self.prose.hypothetical = cue
        self.suppose(link, found.attempt, cue)
        return _HYPOTHESIS

    def suppose(self, link: Link, attempt: Attempt, cue: Cue) -> None:
        context, (reading, relation) = self.context, attempt
        if not self.announce(link) and not (relation.op == "=" and attempt.has_moments):
            lasting = cue is Cue.ASSUMES or bool(reading.free)
            supposed = Hypothesis(
                relation, frozenset(reading.free), link.line, None if lasting else context.sentence
            )
            kept = [
                h
                for h in context.hypotheses
                if (h.relation.lhs, h.relation.op) != (relation.lhs, relation.op)
                or (h.relation == relation and h.sentence is None)
            ]
            context.hypotheses = kept[-20:] + [supposed] * all(h.relation != relation for h in kept)

    def noting_data(self, link: Link, decision: Decision, cue: Cue, outcome: Outcome) -> Outcome:
        if outcome.status is Status.DEFINITION and decision.is_data():
            self.announce(link)
            self.prose.hypothetical = self.prose.hypothetical if cue is Cue.NONE else cue
        return outcome

    def announce(self, link: Link) -> bool:
        """Notice x̄ = 0, β₁ = 0 and their like."""
        claim = _claim(link)
        case = claim and cases.stated_by(claim, self.context.roles)
        self.context.cases |= {case} if case else set()
        return bool(case)


def _is_about_indices(link: Link) -> bool:
    """i = 1, ..., n and i ≠ j say which rows are meant."""
    left, right = link.left.tree, link.right.tree
    return bool(
        left and right and left.text in ("i", "j") and (right.kind == "number" or right.text in INDICES)
    )


def _estimates_a_moment(attempt: Attempt) -> bool:
    left, right = attempt.relation.lhs, attempt.relation.rhs
    return (
        "SE" not in attempt.reading.asked
        and contains(left, Moment)
        and not random_sources(left)
        and bool(random_sources(right))
    )
