"""Taking up the model that a document states: its equation, and the moments of its errors."""

from __future__ import annotations

from slr_sym.checker import error_words, laws
from slr_sym.checker.evidence import Evidence
from slr_sym.checker.placed_link import Nature
from slr_sym.checker.prose import ProseReader, Wording, is_rejected
from slr_sym.checker.rules import Ground, Ruling, overruled, rule_on
from slr_sym.checker.stated_errors import ErrorStatement, Force, is_in_force
from slr_sym.checker.surroundings import Cue, Strength, Surroundings, Theme
from slr_sym.errors import InputError
from slr_sym.language.nodes import ZERO, Constant, Expect, Expression, n, rows
from slr_sym.language.setting import beta0, beta1, sigma
from slr_sym.language.walk import contains, contents, degree
from slr_sym.reader import conventions
from slr_sym.reader.assumptions import StatedMoment, StatementReader, is_normal
from slr_sym.reader.latex.chains import Link, Side, WrittenChain
from slr_sym.reader.latex.formulas import Formula
from slr_sym.reader.latex.symbols import called, key, split_rows, symbols_in
from slr_sym.reader.latex.syntax import Node, name, sub
from slr_sym.reader.meaning.context import Context
from slr_sym.reader.meaning.regressions import NO_SLOPE, ORDINARY, ErrorMoment
from slr_sym.reader.readings import Claim


class ModelTracker:
    """Keeps `context.regression` true to all that the document has stated."""

    def __init__(self, context: Context, around: Surroundings, hatted: set[str]) -> None:
        self.context, self.around, self.hatted = context, around, hatted

    def renew(self) -> None:
        """Build the model afresh from the statements that stand."""
        context = self.context
        context.regression, context.own = self.around.errors.regression(self.around.fit), {}
        context.adopt(value for _, value in context.regression.errors)

    def take_equation(self, line: int, claim: Claim, prose: ProseReader) -> str:
        """Take up the model that an equation states. Says what changed, if it is no plain claim."""
        context, around = self.context, self.around
        equation = conventions.model_equation(
            conventions.in_usual_letters(claim, context.chosen), self.hatted
        )
        if equation is None or (equation.fitted and "hat" not in str(claim) and not prose.fitting):
            return ""  # y = mx + b is any line, unless the prose speaks of fitting it
        if equation.regression is ORDINARY and not equation.roles:
            return "a model in named variables"
        if equation.regression is None:
            around.foreign, around.stated_in = line, context.section
            return "a model that is not a simple regression"
        if equation.regression is NO_SLOPE:
            around.themes.setdefault(Theme.NULL, "")
            return "the model with no slope"
        clashes = any(context.roles.get(spelled, role) != role for spelled, role in equation.roles.items())
        if equation.fitted and clashes and around.stated_in >= 0 and any("beta" in k for k in equation.roles):
            return ""  # the model has said what these estimate
        roles = conventions.with_roles(context.roles, equation.roles) | context.chosen
        changed, context.roles = roles != context.roles, roles
        around.foreign, prose.other_model, prose.no_intercept = 0, "", ""
        if not equation.fitted:
            prose.lasting.clear()
            changed |= equation.regression is not around.fit or around.stated_in < 0
            around.fit, around.stated_in = equation.regression, context.section
            self.renew()
        for spelled in equation.roles if changed else ():
            context.learned.pop((spelled, 0), None)
        if equation.fitted and key(claim.left).lower() == "y":
            return "the equation of the fitted line"
        return self._now_read() if changed else ""

    def _now_read(self) -> str:
        return f"what follows is read {self.context.regression.says or 'in the ordinary model'}"

    def _reader(self) -> StatementReader:
        return StatementReader(self.context, self.context.section in self.context.regression_sections)

    def placeholder(self, chain: WrittenChain | None) -> str:
        """What stands for a chain in its sentence, so that words about ε or y can be told."""
        symbol = chain.first.tree if chain and not chain.links else None
        if symbol and self._reader().is_error(symbol):
            return "⟨error⟩"
        if symbol and _is_spread_by_row(symbol):
            return "⟨spread⟩"
        return "⟨response⟩" if symbol and self._reader().is_response(symbol) else "⟨formula⟩"

    def _is_new(self, stated: StatedMoment) -> bool:
        if stated.value is None or stated.moment in self.around.errors.unknown:
            return True
        return not is_in_force(stated.moment, stated.value, self.context.regression.model)

    def restore(self, moments: set[ErrorMoment], formula: Formula) -> None:
        """Go back to the usual assumption for moments that were stated on an earlier line."""
        for moment in moments:
            if self.around.errors.restore(moment, formula.source.line(formula.start)):
                self.renew()

    def take_moments(
        self, chain: WrittenChain, link: Link, evidence: Evidence, prose: ProseReader, wording: Wording
    ) -> Ruling | None:
        """Take up what a link says of the errors, if it contradicts the model in force."""
        reader, op = self._reader(), link.sign.text.lstrip(":")
        is_conditional_law = op == "~" and chain.first.tree is None  # Y | X = x ~ N(...)
        stated = reader.of_link(chain.first if is_conditional_law else link.left, op, link.right)
        ends_a_derivation = (
            not stated and link is not chain.links[0] and link is chain.links[-1] and op == "="
        )
        if ends_a_derivation:
            stated = [
                found for found in reader.of_link(chain.first, op, link.right) if found.value is not None
            ]
        if is_rejected(chain.lead):
            return None
        is_assumed = wording.cue.strength >= Strength.SUPPOSES or prose.assuming
        if (
            not stated
            and is_assumed
            and op != "~"
            and reader.may_concern_errors(link.left, link.right)
            and not _may_hold(evidence)
        ):
            stated = [StatedMoment(moment, None) for moment in ErrorMoment]
        if self.around.in_some_rows:
            stated = [
                found._replace(value=None)
                for found in stated
                if self._is_new(found) and not self._is_of_one_row(found)
            ]
        for found in stated:
            prose.denied.pop(found.moment, None)
        changes = [found for found in stated if self._is_new(found) and not self._is_of_one_row(found)]
        if not changes:
            return None
        if ends_a_derivation or all(map(self._may_be_a_slip, changes)):
            return self._take_or_dispute(link, changes, evidence, prose, wording)
        self._take(changes, link.line, prose, wording.cue)
        unknown = any(found.value is None for found in changes)
        remark = "what depends on this moment of the errors is undecided" if unknown else self._now_read()
        return rule_on(evidence.found_to_be(Nature.MODEL, remark))

    def take_worded(self, side: Side, prose: ProseReader) -> None:
        """Take up "the errors have variance ..." or "the errors are N(...)", where the side fills the gap."""
        errors = [sub(name(r"\epsilon"), name(row)) for row in "ij"]
        if operator := error_words.moment_named(prose.sentence, bool(prose.listing)):
            subject = called(operator, *(errors if operator in ("Cov", "Corr") else errors[:1]))
            stated = self._reader().of_moment(subject, "=", side.tree, side.written)
        elif side.tree and is_normal(side.tree) and error_words.names_a_law(prose.sentence):
            stated = self._reader().of_law(errors[0], side)
        else:
            return
        changes = [found for found in stated if self._is_new(found) and not self._may_be_a_slip(found)]
        for found in stated:
            prose.denied.pop(found.moment, None)
        line = side.formula.source.line(side.formula.start)
        self._take(changes, line, prose, Cue())

    def _take(self, changes: list[StatedMoment], line: int, prose: ProseReader, cue: Cue) -> None:
        for stated in changes:
            cued = cue or prose.opening()
            is_alternative = prose.is_speculative or cued.strength is Strength.SUPPOSES
            item = self.around.item if is_alternative and not prose.listing else 0
            moment = stated.moment
            statement = ErrorStatement(stated.value, line, _force(stated, prose, cued), item)
            self.around.errors.take(moment, statement)
            try:
                self.renew()
            except InputError:  # no model of ours has such a moment
                self.around.errors.take(moment, statement._replace(value=None))
                self.renew()
        if changes:
            self.around.errors_stated_in = self.context.section

    def _is_of_one_row(self, stated: StatedMoment) -> bool:
        """Cov(εᵢ, εⱼ) = σ² is what a list of cases says for i = j."""
        if stated.moment is not ErrorMoment.COVARIANCE or stated.value is None:
            return False
        return is_in_force(ErrorMoment.VARIANCE, stated.value, self.context.regression.model)

    def _may_be_a_slip(self, stated: StatedMoment) -> bool:
        """Whether it reads as a result. What is said of ε is an assumption, unless it holds hᵢᵢ, Sxx or n."""
        if stated.value is None:
            return stated.of_response and stated.moment is ErrorMoment.MEAN
        is_derived = _holds_a_fitted_quantity(stated.value) or n in contents(stated.value)
        if stated.moment is ErrorMoment.VARIANCE and (
            stated.value in (sigma, ZERO) or beta1 in contents(stated.value)
        ):
            return True
        if is_derived or not stated.of_response:
            return is_derived
        return stated.moment is ErrorMoment.MEAN or not (
            rows(stated.value) or _has_new_constant(stated.value)
        )

    def _take_or_dispute(
        self,
        link: Link,
        changes: list[StatedMoment],
        evidence: Evidence,
        prose: ProseReader,
        wording: Wording,
    ) -> Ruling | None:
        """Judge it first. If it fails, it is an assumption only where the prose says so."""
        errors = self.around.errors
        for found in changes:
            errors.disputed.pop(found.moment, None)
        ruling = rule_on(laws.distribution(evidence) if evidence.claim.op == "~" else evidence)
        judged = ruling.evidence
        if judged.nature is Nature.CLAIM and judged.is_readable and judged.support:
            return None
        is_slip = ruling.ground is Ground.FAILS and judged.telling_slip
        words = wording.cue.words if wording.cue.strength >= Strength.SUPPOSES else ""
        if words := words or ("" if is_slip else prose.assuming):
            self._take(changes, link.line, prose, wording.cue)
            if ruling.status.is_mistake:
                return overruled(ruling, Wording(assuming=words))
            return rule_on(evidence.found_to_be(Nature.MODEL, self._now_read()))
        if not judged.is_readable and judged.nature is Nature.CLAIM:
            return None
        ruling = overruled(ruling, wording)
        for moment, value, _ in changes:
            if value is not None and not _holds_a_fitted_quantity(value):
                errors.take(moment, ErrorStatement(value, link.line, Force.DISPUTED))
        return ruling


def _may_hold(evidence: Evidence) -> bool:
    """Whether the model in force may give it already, as it does a higher moment under normal errors."""
    if not evidence.is_readable:
        return False
    moments = (part for part in contents(evidence.first.relation.gap) if isinstance(part, Expect))
    return bool(evidence.holding()) or any(degree(moment.args[0]) > 2 for moment in moments)


def _force(stated: StatedMoment, prose: ProseReader, cue: Cue) -> Force:
    """An assumption lasts. A numerical example, a possibility, or a remark on some other sample does not."""
    moment, value, of_response = stated
    if of_response and moment is ErrorMoment.MEAN and value is not None and beta1 in contents(value):
        return Force.PASSING  # it puts another mean in the line's place
    is_example = value is not None and value != 0 and not contains(value, Constant)
    is_possibility = prose.is_speculative or cue.strength is Strength.SUPPOSES
    is_aside = value is None or is_example or is_possibility or (of_response and not prose.assuming)
    return Force.PASSING if is_aside and not cue.lasts else Force.LASTING


def _holds_a_fitted_quantity(value: Expression) -> bool:
    return any(getattr(part, "definition", None) is not None for part in contents(value))


def _has_new_constant(value: Expression) -> bool:
    return any(isinstance(part, Constant) and part not in (sigma, beta0, beta1) for part in contents(value))


def _is_spread_by_row(formula: Node) -> bool:
    """Whether it holds σ and a row, as σᵢ² and σ²xᵢ do."""
    symbols = [split_rows(symbol) for symbol in symbols_in(formula)]
    return any(key(bare) == "sigma" for bare, _ in symbols) and any(in_rows for _, in_rows in symbols)
