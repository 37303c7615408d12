"""A result stated without its proof: a few words, the names that it needs, its box, and what it means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile

from slr_sym.document.blocks import Block, Chain, Display, Paragraph, Statement, Summary
from slr_sym.document.prose import Prose, prose
from slr_sym.language.nodes import Constant, Delta, Expression, Relation, Variate, definition_of, n
from slr_sym.language.setting import sigma
from slr_sym.language.walk import contents
from slr_sym.proof import Derivation, provisos
from slr_sym.proof.blocks import Cited, Proof, Result, Written, formulas_in
from slr_sym.proof.exposition import Exposition
from slr_sym.publish.attached import located
from slr_sym.worked.slide_text import NextSlide, Shown, SlideText

_MOST_SENTENCES, _MOST_RESULTS = 2, 3
_LONGEST_LEAD = 300  # characters
_LEANS_ON_THE_PROOF = re.compile(r"(So|Hence|Thus|Then|Now|This|These|That|It|The proof|We) ")


def _whole_sentences(text: Prose) -> list[Prose]:
    """Those that neither lead into a display, nor carry on from one, nor cite a numbered line."""
    found = []
    for sentence in text.sentences() if text else []:
        first, *rest = sentence.parts
        sentence = prose(first.lstrip() if isinstance(first, str) else first, *rest)
        is_closed = bool(sentence) and str(sentence.parts[-1]).endswith((".", "?"))
        if is_closed and not sentence.references and not Paragraph(sentence).mid_sentence:
            found.append(sentence)
    return found


def _spaced(sentences: Iterable[Prose]) -> Prose:
    return prose(*(prose(" " if k else "", sentence) for k, sentence in enumerate(sentences)))


def _set_up(derivation: Derivation) -> list[Paragraph | Display]:
    """The words and definitions that it opens with, if they are short and stand alone."""
    opening = list(takewhile(lambda block: isinstance(block, Paragraph | Display), derivation.blocks))
    while opening and not isinstance(opening[-1], Display):
        opening.pop()
    texts = [block.text for block in opening if isinstance(block, Paragraph)]
    if any(text.references for text in texts) or sum(len(text.words) for text in texts) > _LONGEST_LEAD:
        return []
    return [block for block in opening if isinstance(block, Paragraph | Display)]


def _chief_results(derivation: Derivation) -> tuple[Result | Cited, ...]:
    """Its conclusions or, if they are many, the main one and the last ones. The proof has the rest."""
    results = derivation.conclusions or derivation.results[-1:]
    if len(results) <= _MOST_RESULTS:
        return tuple(results)
    kept = list(dict.fromkeys([derivation.main, *reversed(results)]))[:_MOST_RESULTS]
    return tuple(result for result in derivation.results if result in kept)


def _lead(derivation: Derivation, said: Sequence[Paragraph | Display]) -> Prose:
    """Unless they were `said`: its opening words, and a sentence on each letter that nothing defines."""
    texts = [b.text for b in derivation.blocks if isinstance(b, Paragraph) and b.text != derivation.meaning]
    opens = texts and isinstance(derivation.blocks[0], Paragraph)
    opening = _whole_sentences(texts[0])[:_MOST_SENTENCES] if opens and not said else []
    sentences = [each for each in opening if not _LEANS_ON_THE_PROOF.match(each.words)]
    known = {n, sigma, *spoken(said), *contents(derivation.model.setting.equation.rhs)}
    letters = {part for formula in formulas_in(derivation.conclusions) for part in contents(formula)}
    for letter in sorted(letters - known, key=str):
        if isinstance(letter, Constant | Variate | Delta):
            naming = (s for text in texts for s in _whole_sentences(text) if letter in s.formulas)
            if (first := next(naming, None)) and first not in sentences:
                sentences.append(first)
    return _spaced(sentences)


def meaning(derivation: Derivation) -> Prose:
    """What its author said that it means, or else the words that close it."""
    closing = derivation.blocks[-1] if derivation.blocks else None
    if derivation.meaning or not isinstance(closing, Paragraph) or len(derivation.blocks) == 1:
        return derivation.meaning
    return _spaced(_whole_sentences(closing.text)[:_MOST_SENTENCES])


@cache
def slide_text(derivation: Derivation) -> SlideText:
    """What its author put on its slide, or else its opening words, its conclusions and its meaning."""
    text = SlideText(derivation)
    if derivation.write_slide:
        with located(derivation.write_slide):
            derivation.write_slide(text)
    if not text.parts:
        opening, closing = _set_up(derivation), meaning(derivation)
        lead = _lead(derivation, opening)
        text.parts += opening
        text.say(lead)
        if results := _chief_results(derivation):
            text.parts.append(Shown(results))
        text.say(closing if closing != lead else "")
    return text


def _named_by_results(text: SlideText) -> list[Expression]:
    """The names that its words explain, and those that a result defines or estimates, for any data."""
    results = [each for part in text.parts if isinstance(part, Shown) for each in part.results]
    names = list(text.explained)
    for statement in (each.statement for each in results if isinstance(each, Result) and not each.given):
        is_estimate = statement.lhs in text.derivation.model.estimates.values()
        if statement.op == "=" and (is_estimate or statement.rhs == definition_of(statement.lhs)):
            names.append(statement.lhs)
    return names


def introduced(text: SlideText) -> list[Expression]:
    """The names that a slide defines, in words, in a display or by a result."""
    displayed = [each for part in text.parts if isinstance(part, Display) for each in part.formulas]
    return [*(each.lhs for each in displayed if isinstance(each, Relation)), *_named_by_results(text)]


def spoken(blocks: Iterable[object]) -> Iterator[Expression]:
    """The mathematics in these paragraphs and worked lines."""
    for block in blocks:
        said = block.text.formulas if isinstance(block, Paragraph) else []
        worked = [step.expression for step in block.steps] if isinstance(block, Chain) else []
        for formula in (*said, *worked):
            if isinstance(formula, Relation):
                yield from (formula.lhs, formula.rhs)
            elif formula is not None:
                yield formula


class _Excerpt(Proof):
    """Some results of one derivation, so that the small print speaks of those alone."""

    def __init__(self, results: Sequence[Result | Cited]) -> None:
        whole = results[0].owner
        super().__init__(whole.name, whole.title, whole.model, whole.topic)
        self._results = tuple(results)
        # What its author assumed in words holds for any part of it.
        self._assumed = set(whole.assumptions).difference(*(each.assumptions for each in whole.supported))

    @property
    def blocks(self) -> tuple[Written, ...]:
        return self._results


def box(results: Sequence[Result | Cited], standing: Sequence[Relation]) -> Summary:
    """Results of one derivation, each with its hypotheses, over the small print of them all."""
    conditions = provisos.needs(results, results[0].owner.model.setting)
    covered = [*standing, *conditions]
    statements = tuple(Statement(each, each.statement, provisos.proviso(each, covered)) for each in results)
    title = prose("Results" if len(results) > 1 else "Result")
    return Summary(title, statements, provisos.small_print(_Excerpt(results), conditions))


def stated(derivation: Derivation, exposition: Exposition) -> list[Block | NextSlide]:
    """Its slide's text for this reader, who is told each name that they lack before it is used."""
    text, blocks = slide_text(derivation), list[Block | NextSlide]()
    exposition.take_as_defined(_named_by_results(text))
    for part in text.parts:
        if isinstance(part, Shown):
            if lacking := exposition.undefined(formulas_in(part.results)):
                blocks[-1:] = _defining(blocks[-1:], lacking)
            blocks.append(box(part.results, exposition.standing))
        elif isinstance(part, Display):
            own = [each.lhs for each in part.formulas if isinstance(each, Relation)]
            lacking = exposition.undefined([*own, *formulas_in([part])])
            blocks.append(Display((*part.formulas, *(each for each in lacking if each.lhs not in own))))
        else:
            blocks.append(part)
    return blocks


def _defining(before: Sequence[Block | NextSlide], lacking: tuple[Relation, ...]) -> list[Block | NextSlide]:
    """Definitions, joined to the block before them where that saves a line."""
    match before:
        case [Display() as display]:
            return [Display((*display.formulas, *lacking))]
        case [Paragraph() as words] if words.text.words.endswith("."):
            return [Paragraph(prose(words.text, " We write")), Display(lacking)]
    return [*before, Paragraph(prose("We write")), Display(lacking)]
