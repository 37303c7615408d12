"""Reading a document from top to bottom: learning what it defines, and judging what it claims."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from slr_sym.checker import cases, conventions, laws, vocabulary
from slr_sym.checker.attempts import Attempt, Claim
from slr_sym.checker.context import Context, Definition, Hypothesis, Place
from slr_sym.checker.deciding import Decision, Outcome
from slr_sym.checker.defining import define
from slr_sym.checker.findings import Finding, Status
from slr_sym.checker.reading.chains import Chain, Link
from slr_sym.checker.reading.documents import Formula
from slr_sym.checker.symbols import INDICES, head, is_numeric, key, symbols_in
from slr_sym.language.nodes import Moment, Relation
from slr_sym.language.walk import contains, random_sources

_TELLING = re.compile(
    r"(hat )?beta_[012]|hat (beta|alpha|[yY](_i)?|[eu]_i)|b_[01]|S_(?i:xy)|R\^2|h_ii|RSS|SS[ER]|SST_x"
)
_ASSUMES = r"suppose|assum(?:e|es|ing)|let|subject to|such that|satisf(?:y|ies|ying)|constraints?|requires?|needs?|must have|given"
_SUPPOSES = r"if|when(?:ever)?|unless|iff|under|at|set(?:ting)?|case(?: where| of)?|provided|until"
_CUE = re.compile(
    rf"(?i)\b(?:(?P<assumes>{_ASSUMES})|{_SUPPOSES})(?: (?:that|also|now|further|we have))*\W*$|H_\S+ :$"
)
_HEDGE = re.compile(
    r"(?i)\b(?:perfect(?:ly)?|special case|extreme|wrong(?:ly)?|incorrect(?:ly)?|false|mistake|tempt\w+|naive(?:ly)?"
    r"|not (?:true|the case|hold|follow)|if all|if every|ridge|instrument\w*|robust|weighted|posterior|shrink\w*)\b"
)
_OTHER_MODELS = re.compile(
    r"(?i)multiple (?:linear )?regression|logistic|polynomial|multivariate|time series"
)
_WHERE = re.compile(r"(?i)\b(?:where|with|here|and)\b")
_LOOK_AHEAD = 5


def claim_of(link: Link) -> Claim | None:
    left, right = link.left.tree, link.right.tree
    return Claim(left, link.sign.text.lstrip(":"), right) if left and right else None


class Notes:
    def __init__(self, chains: list[Chain], context: Context) -> None:
        self.chains, self.context = chains, context
        self.position = 0
        self.sentence = ""  # the words so far of the sentence that the chain stands in
        self.fitting = False  # the section's prose speaks of fitting a line
        self.supposing = ""  # the cue, if that sentence has made a hypothesis
        keys = [
            {key(symbol) for side in chain.sides if side.tree for symbol in symbols_in(side.tree)}
            for chain in chains
        ]
        self.hatted = {spelled for found in keys for spelled in found if spelled.startswith("hat ")}
        self.regression_sections = {
            chain.first.formula.section
            for chain, found in zip(chains, keys, strict=True)
            if any(map(_TELLING.fullmatch, found))
        }
        equations = (self.equation(chain.links[0]) for chain in chains if chain.links)
        context.roles = conventions.first_roles(filter(None, equations), set().union(*keys)) | context.chosen
        context.upcoming = self.upcoming
        self.settle_sums_of_squares()

    def equation(self, link: Link) -> conventions.Equation | None:
        claim = claim_of(link)
        return claim and conventions.model_equation(claim, self.hatted)

    def settle_sums_of_squares(self) -> None:
        """SSR means one thing from the first page, wherever it is defined."""
        for chain in self.chains:
            named = head(chain.first.tree) if chain.links else None
            word = named and vocabulary.scalar(named.key)
            claim = claim_of(chain.links[0]) if word else None
            if word and claim and word.family in ("SSR", "ESS") and word.family not in self.context.pins:
                scratch = replace(self.context, learned={}, section=chain.first.formula.section)
                define(chain, Decision(claim, scratch))

    def upcoming(self, spelled: str, rows: int) -> Definition | None:
        """The definition in a "where" clause just after the chain being read."""
        word = vocabulary.column(spelled) if rows else vocabulary.scalar(spelled)
        if spelled in self.context.roles or (
            word and not (rows and word.standing is vocabulary.Standing.GUESS)
        ):
            return None
        current = head(self.chains[self.position].first.tree)
        for chain in self.chains[self.position + 1 : self.position + 1 + _LOOK_AHEAD]:
            named = head(chain.first.tree) if chain.links and _WHERE.search(chain.lead[-40:]) else None
            if (
                named
                and (named.key, len(named.rows)) == (spelled, rows)
                and not (current and current.key == spelled)
            ):
                body, link = chain.links[0].right.tree, chain.links[0]
                if (
                    body
                    and link.sign.text.endswith("=")
                    and not is_numeric(body)
                    and link.sign.text in ("=", ":=")
                ):
                    return Definition(named, body, Place(link.line, self.context.section))
        return None

    def findings(self) -> Iterator[tuple[Formula, Finding]]:
        for self.position, chain in enumerate(self.chains):  # noqa: B020
            self.read_prose(chain)
            source, first = chain.first.formula.source, chain.first
            if not chain.links and first.tokens and not first.tokens[0].kind:
                yield (
                    first.formula,
                    Finding(
                        source.name,
                        source.line(first.formula.start),
                        first.written,
                        Status.UNDECIDED,
                        first.problem,
                    ),
                )
            for side in chain.sides:
                if mistake := laws.interval(side.tree, self.decision):
                    sign = next(token for token in side.tokens if token.text == r"\pm")
                    where = side.formula.source
                    yield (
                        side.formula,
                        Finding(where.name, where.line(sign.start), side.written, *mistake[:2]),
                    )
            settled: dict[str, int] = {}
            for link in chain.links:
                if link.sign.text == "in" or self.is_about_indices(link):
                    continue
                status, detail, attempt = self.judge(chain, link, settled)
                if attempt and status is Status.PROVED and "SE" in attempt.reading.asked:
                    settled["SE"] = attempt.reading.choices.get("SE", 0)
                yield (
                    link.right.formula,
                    Finding(link.right.formula.source.name, link.line, link.written, status, detail),
                )

    def read_prose(self, chain: Chain) -> None:
        context, formula = self.context, chain.first.formula
        if formula.section != context.section:
            elsewhere = context.section not in self.regression_sections
            for (spelled, rows), known in list(context.learned.items()):
                usual = vocabulary.scalar(spelled) or vocabulary.column(spelled)
                if known.place.section == context.section and (known.body is None or (usual and elsewhere)):
                    del context.learned[spelled, rows]
            context.section, context.hypotheses, context.cases = formula.section, [], set()
            self.sentence, self.supposing, self.fitting = "", "", False
            if _OTHER_MODELS.search(formula.heading):
                context.foreign = formula.source.line(formula.start)
            elif re.search("(?i)simple", formula.heading):
                context.foreign = 0
        fresh = self.position == 0 or self.chains[self.position - 1].first.formula is not formula
        prose = (formula.heading + " " + formula.before[-2000:] if fresh else "") + " " + chain.lead
        context.cases |= {
            case for case, words in cases.ANNOUNCEMENTS.items() if re.search(words, prose, re.I)
        }
        self.fitting |= bool(re.search(r"(?i)regression|least[- ]squares|best[- ]fit", prose))
        context.normal |= bool(re.search(r"(?i)\bnormal(?:ly|ity)?\b(?! equation)|gaussian", prose))
        *earlier, latest = re.split(r"[.?!]\s|\\item|\\end\{frame|\n\s*[-*•]\s|\n\n(?=\W*[A-Z])", chain.lead)
        self.sentence = latest if earlier else self.sentence[-300:] + latest
        self.supposing = "" if earlier else self.supposing
        context.cases -= {cases.DISTINCT, cases.SAME, cases.AT_MEAN}
        for near in self.chains[max(0, self.position - 3) : self.position + 2]:
            if near.last.tree and key(near.last.tree).lower() == "bar x" and near is not chain:
                context.cases.add(cases.AT_MEAN)
        for near in self.chains[max(0, self.position - 2) : self.position + 4]:
            for link in near.links[:1]:
                if all(side.tree and side.tree.text in INDICES for side in (link.left, link.right)):
                    context.cases.add(cases.SAME if link.sign.text == "=" else cases.DISTINCT)

    def is_about_indices(self, link: Link) -> bool:
        """i = 1, ..., n and i ≠ j say which rows are meant."""
        left, right = link.left.tree, link.right.tree
        return bool(
            left and right and left.text in tuple("ij") and (right.kind == "number" or right.text in INDICES)
        )

    def decision(self, claim: Claim) -> Decision:
        doubts = (
            ["the sentence speaks of a special case"]
            if self.supposing or _HEDGE.search(self.sentence)
            else []
        )
        return Decision(claim, self.context, doubts, self.context.section in self.regression_sections)

    def judge(self, chain: Chain, link: Link, settled: dict[str, int]) -> Outcome:
        claim, first = claim_of(link), link is chain.links[0]
        if claim is None:
            problem = link.left.problem or link.right.problem
            if first and link.sign.text in ("=", ":="):
                define(
                    chain, self.decision(Claim(link.left.tree, "=", link.left.tree))
                ) if link.left.tree else None
            return Outcome(Status.UNDECIDED, problem)
        decision = self.decision(claim)
        decision.settled = settled
        decision.doubts += ["words stand between its sides"] * link.guessed
        if first and (stated := self.state_model(link, claim)):
            found = decision.favourable() if claim.op == "=" else stated
            return found if found.status is Status.MALFORMED else stated
        if claim.op == "~":
            self.context.normal |= laws.is_normal(claim.right)
            return laws.distribution(claim, self.decision)
        if claim.op == "approx":
            return Outcome(Status.UNDECIDED, "an approximation cannot be checked")
        if first and claim.op == "=" and (defined := define(chain, decision)):
            return self.note_data(chain, link, defined, decision)
        found = decision.favourable()
        if found.status is Status.UNDECIDED and found.attempt is None and link is chain.links[-1]:
            flipped = Chain(link.right, chain.lead, [Link(link.right, link.sign, link.left)])
            if claim.op == "=" and (
                defined := define(flipped, self.decision(Claim(claim.right, "=", claim.left)), new_only=True)
            ):
                return defined
        if (
            found.status is Status.PROVED
            and self.context.foreign
            and self.context.stated_in == self.context.section
        ):
            if found.attempt and "telling" in found.attempt.reading.seen:
                return Outcome(Status.CONDITIONAL, "holds in simple regression, which is not the model here")
        if found.attempt and found.status in (Status.UNDECIDED, Status.CONDITIONAL) and len(chain.links) == 1:
            if supposed := self.suppose(chain, link, found.attempt, found.status is Status.CONDITIONAL):
                return supposed
        if found.status is Status.UNDECIDED and found.attempt:
            if re.search("(?i)estimat", self.sentence) and _estimates_a_moment(found.attempt.relation):
                decision.doubts.append("it may be meant as an estimate")
            found = decision.unfavourable(found.attempt)
        return self.note_data(chain, link, found, decision)

    def state_model(self, link: Link, claim: Claim) -> Outcome | None:
        """Take up the model that the link states, if it states a new one."""
        context = self.context
        if regression := conventions.error_variance(claim, context.roles):
            if regression is context.regression:
                return None
            context.regression, context.stated_in = regression, context.section
            return Outcome(Status.DEFINITION, f"what follows is read {regression.says}")
        equation = self.equation(link)
        plain_line = equation and equation.fitted and "hat" not in str(claim)  # y = mx + b
        if equation is None or (plain_line and not self.fitting):
            return None
        if equation.regression is None:
            context.foreign, context.stated_in = link.line, context.section
            return Outcome(Status.DEFINITION, "a model that is not a simple regression")
        if equation.regression is vocabulary.NO_SLOPE:
            context.cases.add(cases.NULL)
            return Outcome(Status.DEFINITION, "the model with no slope")
        roles = conventions.with_roles(context.roles, equation.roles) | context.chosen
        changed, context.roles, context.foreign = roles != context.roles, roles, 0
        if not equation.fitted:
            changed |= equation.regression is not context.regression or context.stated_in != context.section
            context.regression, context.stated_in = equation.regression, context.section
        for spelled in equation.roles if changed else ():
            context.learned.pop((spelled, 0), None)
        says = equation.regression.says or "in the ordinary model"
        return Outcome(Status.DEFINITION, f"what follows is read {says}") if changed else None

    def suppose(self, chain: Chain, link: Link, attempt: Attempt, conditional: bool) -> Outcome | None:
        """Take a link as a hypothesis, if the prose brings it in as one or it constrains a free symbol."""
        relation, free = attempt.relation, frozenset(attempt.reading.free)
        sides = (relation.lhs, relation.rhs)
        cue = _CUE.search(chain.lead)
        listed = bool(self.supposing) and re.fullmatch(r"(?i)\W*(?:and|or)?(?: that)?\W*", chain.lead)
        constraint = (
            free and not conditional and not any(random_sources(s) or contains(s, Moment) for s in sides)
        )
        if (
            (conditional
            and "parameter" in attempt.reading.seen)
            or not (cue or listed or (constraint and is_numeric(link.right.tree or link.left.tree)))
        ):
            return None
        if cue:
            self.supposing = "assumes" if cue["assumes"] else "supposes"
        self.announce(link)
        if not any(contains(side, Moment) for side in sides) and not conditional:
            assumed = bool(free) or self.supposing == "assumes"
            stated = replace(relation, every=bool(relation.rows))
            kept = [
                h
                for h in self.context.hypotheses
                if (h.relation.lhs, h.relation.op) != (stated.lhs, stated.op)
            ]
            self.context.hypotheses = [
                *kept[-20:],
                Hypothesis(stated, free, link.line, assumed and not self.announce(link)),
            ]
        return Outcome(Status.DEFINITION, "a hypothesis")

    def note_data(self, chain: Chain, link: Link, outcome: Outcome, decision: Decision) -> Outcome:
        if outcome.status is Status.DEFINITION and decision.is_data():
            self.announce(link)
            self.supposing = self.supposing or "supposes" * bool(_CUE.search(chain.lead))
        return outcome

    def announce(self, link: Link) -> bool:
        """Notice x̄ = 0, β₁ = 0 and their like."""
        if not link.left.tree or not link.right.tree or link.right.tree.text != "0" or link.sign.text != "=":
            return False
        spelled = key(link.left.tree)
        by_role = {
            "beta1": cases.NULL,
            "beta0": cases.NO_INTERCEPT,
            "intercept": cases.NO_INTERCEPT,
            "slope": cases.NULL,
        }
        case = {"bar x": cases.CENTRED_X, "bar y": cases.CENTRED_Y}.get(spelled.lower())
        case = case or by_role.get(self.context.roles.get(spelled, ""))
        self.context.cases |= {case} if case else set()
        return bool(case)


def _estimates_a_moment(relation: Relation) -> bool:
    return (
        contains(relation.lhs, Moment)
        and not random_sources(relation.lhs)
        and bool(random_sources(relation.rhs))
    )
