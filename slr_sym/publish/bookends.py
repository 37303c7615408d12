"""How a deck opens and closes: its question, the names that it takes as known, and its recap."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from slr_sym import course
from slr_sym.course.least_squares import intercept_estimate
from slr_sym.course.quantities import (
    ESS,
    RSE,
    RSS,
    TSS,
    R_squared,
    Sxx,
    Sxy,
    Syy,
    e,
    fitted,
    intercept,
    r,
    s_squared,
    slope,
    x_mean,
    y_mean,
)
from slr_sym.document.blocks import (
    Block,
    Chain,
    Display,
    Heading,
    Headline,
    Panel,
    Paragraph,
    SmallPrint,
    Step,
    Terms,
)
from slr_sym.document.printer import equalities
from slr_sym.document.prose import Emphasis, Prose, joined, listed, prose, say
from slr_sym.errors import InputError
from slr_sym.language.build import Eq
from slr_sym.language.matrix_setting import MatrixSetting, has_letters
from slr_sym.language.nodes import Expression, Phrase, Relation, unfolded
from slr_sym.language.setting import Assumption
from slr_sym.language.walk import in_row, named_in
from slr_sym.proof import Derivation, ordinary, provisos
from slr_sym.proof.blocks import Cited, Result, formulas_in
from slr_sym.proof.matrices.model import linear_normal
from slr_sym.publish import matrix_part, stating
from slr_sym.publish.attached import in_lower_case
from slr_sym.publish.selection import Selection
from slr_sym.worked import report
from slr_sym.worked.examples import WorkedExample
from slr_sym.worked.matrix_examples import MatrixExample
from slr_sym.worked.slide_text import Shown, Takeaway
from slr_sym.worked.values import NoNumber

_QUESTIONS = {
    "least-squares": "Which line fits the points best?",
    "bias": "Is that line right on average?",
    "standard-errors": "How far off might it be?",
    "inference": "Could the trend be chance?",
    "goodness-of-fit": "How much does the line explain?",
    "optimality": "Could another method do better?",
    "distributions": "How do the estimates vary between samples?",
    "prediction": "What should we expect at a new value, and how surely?",
    "diagnostics": "Which points have most say in the line?",
    "model-checking": "Do the data bear the model out?",
    "through-origin": "What if the line must pass through zero?",
    "unequal-variances": "What if some points are noisier than others?",
    "other-estimators": "How else could we estimate the slope?",
    "multiple-regression": "What changes with many predictors?",
    "beyond-least-squares": "When should we leave least squares behind?",
    "random-predictors": "What if the predictor is random too?",
    "two-predictors": "What changes with a second predictor?",
}
_EARLIER = {
    "Sums": (Sxx, Sxy, Syy),
    "The line": (slope, intercept),
    "Its misses": (fitted, e, RSS),
    "The scatter": (s_squared, RSE),
    "Standard errors": (ordinary.estimated_se(slope), ordinary.estimated_se(intercept)),
    "The test": (ordinary.t,),
    "The fit": (TSS, ESS, R_squared, r),
}
_MOST_ITEMS, _BESIDE_A_PICTURE, _FEW_ITEMS = 7, 5, 3
_MOST_WITHOUT_A_PICTURE, _FEW_PREDICTORS = 9, 4


def _plan(selection: Selection, presented: Sequence[Derivation], most: int = _MOST_ITEMS) -> list[str]:
    """A whole topic is one question. Part of one is its results, while the list stays short."""
    brief, full = [], []
    for title, group in groupby(presented, key=selection.section):
        derivations = list(group)
        topic = derivations[0].topic if selection.is_built_in(derivations[0]) else ""
        is_whole = topic and len(derivations) == len(course.topic(topic).derivations)
        asked = _QUESTIONS.get(topic, title)
        brief.append(asked)
        full += [asked] if is_whole and len(derivations) < len(presented) else [d.title for d in derivations]
    return full if len(full) <= most else brief


def _numbered(plan: Sequence[str]) -> Terms:
    marks = [f"{number}." for number in range(1, len(plan) + 1)] if len(plan) > 1 else ["Today:"]
    return Terms(tuple((prose(mark), prose(each)) for mark, each in zip(marks, plan, strict=True)))


def question(
    selection: Selection,
    presented: Sequence[Derivation],
    data: WorkedExample | None,
    picture: Sequence[Block],
) -> Iterator[Block]:
    """What the lecture asks of the data, their `picture`, and the steps by which it answers."""
    plan, topics = _plan(selection, presented), {d.topic for d in presented}
    if data:
        names = (data.y_name, data.x_name) if data.sample.is_own else ("a response", "a predictor")
        yield Headline(say("How does {} change with {}?", *names))
        described = report.description(data)
        yield SmallPrint(described.text) if _BESIDE_A_PICTURE < len(plan) <= _MOST_ITEMS else described
    else:
        yield Headline(prose("What can we say of the estimates in this model?"))
    asked = _QUESTIONS.get(presented[0].topic, "") if len(topics) == 1 else ""
    if asked and asked not in plan and len(plan) < _BESIDE_A_PICTURE:
        yield Paragraph(prose(Emphasis(asked)))
    yield from picture
    if len(plan) > _MOST_ITEMS:
        yield Heading(2, prose("The plan"), "plan", numbered=False)
    yield _numbered(plan)


def joint_question(
    selection: Selection, presented: Sequence[Derivation], data: MatrixExample | None
) -> Iterator[Block]:
    """The same for a lecture in matrix form, whose picture has a slide of its own."""
    is_named = data is not None and data.sample.is_own and len(data.names) <= _FEW_PREDICTORS
    names = (data.y_name, listed(data.names)) if data and is_named else ("a response", "several predictors")
    yield Headline(say("How does {} change with {}?", *names))
    if data:
        yield matrix_part.description(data)
    yield _numbered(_plan(selection, presented, _MOST_WITHOUT_A_PICTURE))


def on_its_slides(derivation: Derivation, is_proved: bool) -> tuple[list[Expression], list[Expression]]:
    """The formulas that its slides use, and the names that they introduce."""
    text = stating.slide_text(derivation)
    formulas = [
        *formulas_in(result for part in text.parts if isinstance(part, Shown) for result in part.results),
        *formulas_in(part for part in text.parts if isinstance(part, Display)),
        *formulas_in([*derivation.blocks, *derivation.references] if is_proved else []),
        *stating.spoken(text.parts),
    ]
    return formulas, stating.introduced(text)


def _names(formulas: Iterable[Expression]) -> set[Expression]:
    return {name for formula in formulas for name in named_in(formula)}


def recalled(
    presented: Sequence[Derivation], in_class: Collection[Derivation], examples: Sequence[Panel]
) -> list[Expression]:
    """The standard names that the slides use and none of them introduces."""
    pages = [on_its_slides(derivation, derivation in in_class) for derivation in presented]
    worked = stating.spoken(block for example in examples for block in example.blocks)
    used = _names([*(formula for formulas, _ in pages for formula in formulas), *worked])
    own = {name for _, names in pages for name in names}
    while more := _names(map(unfolded, used - own)) - used:
        used |= more
    return [name for names in _EARLIER.values() for name in map(in_row, names) if name in used - own]


def reminder(names: Sequence[Expression], data: WorkedExample | None) -> Iterator[Block]:
    """Their definitions, a line for each kind, and their values in the example."""
    yield Paragraph(say("We take these as known. The means are {} and {}.", x_mean, y_mean))
    lines = []
    for kind, members in _EARLIER.items():
        if found := [name for name in map(in_row, members) if name in names]:
            formulas = [intercept_estimate.statement if q == intercept else Eq(q, unfolded(q)) for q in found]
            lines.append((prose(Emphasis(kind)), joined(", \xa0 ", formulas)))
    yield Terms(tuple(lines))
    if data and slope in names:
        scatter = say(", with {}", data.equals(s_squared)) if s_squared in names and data.has_scatter else ""
        yield Panel(
            "example", prose("Example"), (Paragraph(say("The line is {}{}.", data.equation(), scatter)),)
        )


def _takeaways(selection: Selection, presented: Sequence[Derivation]) -> list[Takeaway]:
    """What authors marked, or else each main result. If those are many, each section has its first few."""
    sections = []
    for _, group in groupby(presented, key=selection.section):
        derivations = [derivation for derivation in group if derivation.results]
        marked = [each for derivation in derivations for each in stating.slide_text(derivation).takeaways]
        sections.append(marked or [Takeaway(prose(in_lower_case(d.title)), d.main) for d in derivations])
    if sum(map(len, sections)) > _MOST_ITEMS:
        most = max(2, _MOST_ITEMS // len(sections))
        sections = [[each for each in section if not each.minor][:most] for section in sections]
    return [each for section in sections for each in section]


def _with_number(takeaway: Takeaway, data: WorkedExample) -> Expression | None:
    """Its value in the example, if it has one."""
    subject = takeaway.subject
    try:
        if isinstance(subject, Cited) or (isinstance(subject, Result) and subject.given):
            return None
        if isinstance(subject, Result):
            is_valued = subject.statement.op == "=" and subject.statement.lhs in named_in(
                subject.statement.lhs
            )
            return data.number(subject.statement.lhs) if is_valued else None
        if takeaway.margin:
            multiple, error = takeaway.margin
            return data.between(data.ends(subject, multiple * error).values()) if data.has_scatter else None
        return data.number(subject)
    except (NoNumber, InputError):  # it holds a parameter, or has a value in each row
        return None


def _line(takeaway: Takeaway, data: WorkedExample | None) -> Step:
    subject, proviso = takeaway.subject, Prose()
    if isinstance(subject, Result | Cited):
        usual = (linear_normal if isinstance(subject.setting, MatrixSetting) else ordinary).setting
        proviso = provisos.proviso_elsewhere(subject, subject.conditions, usual, tuple(Assumption))
        formula = subject.statement
    else:
        formula = Relation(in_row(subject), "=", unfolded(in_row(subject)))
    is_of_other_data = isinstance(formula, Relation) and has_letters(formula) != isinstance(
        data, MatrixExample
    )
    value = _with_number(takeaway, data) if data and not is_of_other_data else None
    words = joined("; ", [takeaway.words, proviso])
    if takeaway.margin:
        interval = Phrase(r"#1 \pm #2", subject, takeaway.margin[0] * takeaway.margin[1])
        return Step("=", value, words, interval) if value is not None else Step("", interval, words)
    if not isinstance(formula, Relation):
        return Step("", formula, words)
    return Step(
        formula.op, formula.rhs if value is None else equalities(formula.rhs, value), words, formula.lhs
    )


def recap(
    selection: Selection,
    presented: Sequence[Derivation],
    standing: Sequence[Relation],
    data: WorkedExample | None,
) -> Iterator[Block]:
    """The formulas to take away, each with what it is and the example's number."""
    takeaways = _takeaways(selection, presented)
    if not takeaways:
        return
    results = [each.subject for each in takeaways if isinstance(each.subject, Result | Cited)]
    conditions = tuple(dict.fromkeys(need for each in results for need in provisos.beyond(each, standing)))
    yield Chain(None, tuple(_line(each, data) for each in takeaways), covered=conditions)
    if len(takeaways) <= _FEW_ITEMS:  # there is room to say what they mean
        marked = [d for d in presented if stating.slide_text(d).takeaways]
        yield from map(Paragraph, filter(None, map(stating.meaning, (marked or presented)[:_FEW_ITEMS])))
    yield SmallPrint(prose("Each result needs the assumptions on its own slide."))
