"""Claims that are school algebra in TSS, ESS and RSS, such as R² ≥ 0. They need no matrix written out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from slr_sym.document.prose import Prose, listed, say
from slr_sym.kernel.evident_signs import sign_from_shape
from slr_sym.language import nodes as node
from slr_sym.language.matrix_setting import design
from slr_sym.language.nodes import Expression, Relation, n, shape
from slr_sym.language.walk import rewrite, written
from slr_sym.proof.finding.surface import look
from slr_sym.proof.matrices.moves import MatrixMove, replaced
from slr_sym.proof.matrices.quantities import full
from slr_sym.proof.matrices.runs import Run, backwards, begun
from slr_sym.proof.rearranging import factorised, unordered

SUMS = TSS, ESS, RSS = full.tss, full.ess, full.rss
PARTITION = Relation(TSS, "=", ESS + RSS)
"""It holds if there is an intercept."""
_SOLVED: dict[Expression, Expression] = {RSS: TSS - ESS, ESS: TSS - RSS, TSS: ESS + RSS}
_ARITHMETIC = (node.Plus, node.Neg, node.Times, node.Over, node.Power)
_COUNTS = {look(count) for count in (n - 1, full.df, design.shape.width, design.shape.width - 1)}


def _opened(side: Expression) -> Run:
    """With each formula in the sums, such as R², written out."""
    run = begun(side)
    while names := [p for p in written(run[-1].line) if isinstance(p, node.Named) and p not in SUMS]:
        line = rewrite(run[-1].line, lambda part: node.unfolded(part) if part in names else part)
        run.append(MatrixMove(line, say("definition of {}", listed(dict.fromkeys(names)))))
    return run


def is_about_sums(claim: Relation) -> bool:
    """Whether it is arithmetic on those three, and is not the partition itself."""

    def is_arithmetic(part: Expression) -> bool:
        if part in SUMS or shape(part):
            return part in SUMS
        if isinstance(part, node.Named):
            return is_arithmetic(part.definition)
        return all(map(is_arithmetic, part.args)) if isinstance(part, _ARITHMETIC) else not node.parts(part)

    is_partition = {look(claim.lhs), look(claim.rhs)} == {look(PARTITION.lhs), look(PARTITION.rhs)}
    return is_arithmetic(claim.gap) and not is_partition


def _rewritten(line: Expression, is_partitioned: bool) -> Iterator[Expression]:
    """As it is, and then with each sum written in the other two."""
    yield line
    for name in (name for name in _SOLVED if is_partitioned and name in written(line)):
        yield replaced(line, name, _SOLVED[name])


def run_between(first: Expression, last: Expression, is_partitioned: bool) -> Run | None:
    """From one to the other, by definitions, by the partition if that is needed, and by rearranging."""
    runs = _opened(first), _opened(last)
    for lines in product(*(_rewritten(run[-1].line, is_partitioned) for run in runs)):
        if look(lines[0]) != look(lines[1]):
            continue
        left, right = (
            run if line == run[-1].line else [*run, MatrixMove(line, Prose(), PARTITION)]
            for run, line in zip(runs, lines, strict=True)
        )
        turn, *back = backwards(right)
        is_met = unordered(lines[0]) == unordered(lines[1])
        return [*left, *([] if is_met else [MatrixMove(turn.line, say("rearrange"))]), *back]
    return None


def plain_excess(larger: Expression, smaller: Expression, is_partitioned: bool) -> Expression | None:
    """Their difference as a product of sums of squares and counts."""

    def sign(part: Expression) -> int:
        return 1 if part in SUMS or look(part) in _COUNTS else sign_from_shape(part, sign)

    gap = _opened(larger - smaller)[-1].line
    forms = [factorised(form, SUMS.__contains__) for form in _rewritten(gap, is_partitioned)]
    return next((form for form in forms if sign(form) == 1), None)
