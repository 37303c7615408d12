"""A lecturer's notation: a built-in one by name, or a TOML file that overrides single symbols."""

import re
import tomllib
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from slr_sym.decoding import decode
from slr_sym.errors import InputError
from slr_sym.typeset.notation import Notation, OperatorForm, get_notation, split_scripts

MAX_BYTES, MAX_SYMBOL = 100_000, 80

Expander = Callable[[str], str | None]
"""Writes out the lecturer's macros in some LaTeX. It gives None if one of them lacks an argument."""

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "varrho sigma tau upsilon phi varphi chi psi omega "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_WITH_ARGUMENT = (
    "hat widehat bar overline tilde widetilde check dot vec "
    "mathrm mathbf mathit mathsf mathcal mathbb boldsymbol operatorname text"
)
# Every format can set these, and none of them can read a file or run anything.
_COMMANDS = {*_GREEK.split(), *_WITH_ARGUMENT.split(), "ell", "ast", "star", "prime", "circ", "cdot"}
_COMMANDS |= {",", "!"}
# Any other command is taken for the lecturer's own, but for TeX's ways to touch a file or change a meaning.
_PROGRAM = re.compile(
    r"(?i:.*(input|include|file|write|lua|shell|catcode|csname|command|environment).*)|[egx]?def|let|"
    r"open(in|out)|read(line)?|immediate|special|scantokens|begin|end|usepackage|pdf[a-z]{3,}|Expl.*|makeatletter"
)
_RESPELLINGS = [
    (
        r"\\(ensuremath|mathop|mathord)\s*(?=\{)|\\(xspace|(no)?limits|left|right|[bB]igg?[lr]?)(?![A-Za-z])",
        "",
    ),
    (r"\\m(left|right)(?![A-Za-z])|\\[,;:! ]|[_^]\{\s*\}", ""),
    (r"\{\s*\\(rm|bf|it|sf|cal)(?![A-Za-z])\s*", r"\\math\1{"),
    (r"\\text(rm|bf|it|sf)(?![A-Za-z])", r"\\math\1"),
    (r"\\(mbox|hbox|textnormal|textup|textsc|mathup)(?![A-Za-z])", r"\\mathrm"),
    (r"\\(bm|pmb|symbf|mathbfit)(?![A-Za-z])", r"\\boldsymbol"),
    (r"\\(mathbbm|mathds|Bbb)(?![A-Za-z])", r"\\mathbb"),
    (r"\\mathscr(?![A-Za-z])", r"\\mathcal"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"^\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}\s*$", r"\1"),  # braces around it all
]
_OPERATORS = dict.fromkeys(["E", "Var", "SE", "estimated_SE", "mse"], ("#1",)) | {"Cov": ("#1", "#2")}
_BRACKETS = {
    "()": (r"\(", r"\)"),
    "[]": (r"\[|\\lbrack", r"\]|\\rbrack"),
    "{}": (r"\\\{|\\lbrace", r"\\\}|\\rbrace"),
}
_SPARE_TRIALS = {"trial_intercept": "a_0", "trial_slope": "a_1"}


def _greek(letter: re.Match[str]) -> str:
    *_, case, _, name = ["", "", *unicodedata.name(letter[0], "").split()]
    name = name.lower().replace("lamda", "lambda").replace("epsilon", "varepsilon")
    return f"\\{name.capitalize() if case == 'CAPITAL' else name} "


def _own_commands(symbol: str) -> list[str]:
    """Those that not every format can set."""
    return [name for name in re.findall(r"\\([A-Za-z]+|.?)", symbol) if name not in _COMMANDS]


def _fault(symbol: str) -> str | None:
    if re.search(r"[\x00-\x1f]", symbol):
        return "has a backslash that TOML read as an escape: put it in 'single quotes'"
    if not 0 < len(symbol) <= MAX_SYMBOL:
        return f"must have 1 to {MAX_SYMBOL} characters"
    bare = re.sub(r"<\w+(:\w+)?>", "x", symbol)
    if refused := [name for name in _own_commands(bare) if not name.isalpha() or _PROGRAM.fullmatch(name)]:
        return f"uses \\{refused[0]}, but a symbol may use only letters, accents, fonts and your own macros"
    if stray := re.search(r"[^A-Za-z0-9\\{}_^'*(),. ]", re.sub(r"\\[,!]", "", bare)):
        return f"has the character {stray[0]}, which a symbol cannot hold: write it in LaTeX"
    depths = list(accumulate((character == "{") - (character == "}") for character in bare))
    if min(depths) < 0 or depths[-1]:
        return "has a brace without its mate"
    takers = "|".join(_WITH_ARGUMENT.split())
    if re.search(rf"([_^]|\\({takers})) *([_^}}]|$)|([_^]) *(\\?\w+|\{{[^{{}}]*\}}) *\4", bare):
        return "has a subscript, superscript or accent that is empty or doubled"
    return None


def _upright(symbol: str) -> str:
    """SSE is one name, not a product of three letters."""
    return re.sub(r"^[A-Za-z]{2,}", r"\\mathrm{\g<0>}", symbol)


def _checked(role: str, symbol: str) -> str:
    if fault := _fault(symbol):
        raise InputError(f"the symbol for {role} {fault}")
    return _upright(symbol)


def _respelled(latex: str) -> str:
    """A macro's body in the commands that every format has, as far as they go."""
    for pattern, spelling in _RESPELLINGS:
        latex = re.sub(pattern, spelling, latex)
    return latex.strip()


def _is_portable(symbol: str) -> bool:
    return not _own_commands(symbol) and not _fault(symbol)


def _operator_form(role: str, latex: str) -> OperatorForm | None:
    """The form that it spells, if it is a symbol before the operands in brackets."""
    operands = ", *".join(_OPERATORS[role])
    for pair, (opening, closing) in _BRACKETS.items():
        pattern = rf"(.+?) *(?:{opening}) *\{{?{operands}\}}? *(?:{closing})"
        if (match := re.fullmatch(pattern, latex)) and _is_portable(match[1]):
            return OperatorForm(_upright(match[1]), pair)
    return None


def _no_macros(latex: str) -> str | None:
    return latex


class _Overrides:
    """What a file's lines change in its `base`."""

    def __init__(self, base: Notation, expand: Expander) -> None:
        self._base, self._expand = base, expand
        self.symbols: dict[str, str] = {}
        self.macros: dict[str, str] = {}
        self.operators: dict[str, OperatorForm] = {}
        self.undefined: list[str] = []

    def add(self, role: str, value: object) -> None:
        if not isinstance(value, str):
            raise InputError(f"the symbol for {role} must be text in quotes")
        typed = re.sub("[Α-ω]", _greek, value.strip(" $")).strip(" ")
        if role not in _OPERATORS:
            self._add_symbol(role, _checked(role, typed))
        elif "#" in typed:
            self._add_operator(role, typed)
        elif call := self._as_call(role, _checked(role, typed)):
            self._add_operator(role, call)
        elif role not in self._base.symbols:
            self._add_operator(role, f"{typed}(#1)")
        else:
            self._add_symbol(role, _upright(typed))

    def _as_call(self, role: str, macro: str) -> str | None:
        """A macro that wants the operands as its arguments, with them."""
        if self._expand(macro) is not None:
            return None
        slots = _OPERATORS[role]
        calls = (f"{macro}{{{', '.join(slots)}}}", macro + "".join(f"{{{slot}}}" for slot in slots))
        return next((call for call in calls if self._expand(call) is not None), None)

    def _written_out(self, typed: str) -> str:
        return _respelled(self._expand(typed) or typed)

    def _add_symbol(self, role: str, typed: str) -> None:
        if _is_portable(typed):
            self.symbols[role] = typed
            return
        if self._expand(typed) is None:
            raise InputError(f"the symbol for {role} is {typed}, which lacks an argument or has no end")
        portable = self._written_out(typed)
        if not _is_portable(portable):
            self.undefined.append(typed)
            portable = self._base.symbols.get(role, typed)
        self.symbols[role] = portable
        # In braces, a script that the macro hides cannot meet one that a formula adds.
        hides = any(
            seen and not shown for seen, shown in zip(*map(split_scripts, (portable, typed)), strict=True)
        )
        self.macros[role] = f"{{{typed}}}" if hides else typed

    def _add_operator(self, role: str, typed: str) -> None:
        slots = _OPERATORS[role]
        if re.findall("#.?", typed) != list(slots):
            raise InputError(f"the symbol for {role} must hold {' and '.join(slots)}, once, or no # at all")
        _checked(role, re.sub(r"#\d|[][]|\\[{}]", "x", _respelled(typed)))
        if form := _operator_form(role, _respelled(typed)):
            self.operators[role] = form
        elif not _own_commands(re.sub(r"\\[{}]", "", typed)):
            raise InputError(
                f"the symbol for {role} must be a name and then brackets, as in 'V\\{{{', '.join(slots)}\\}}'"
            )
        elif form := _operator_form(role, self._written_out(typed)):
            self.operators[role] = replace(form, macro=typed)
        else:
            self.undefined.append(typed)
            head = self._base.symbols.get(role, r"\widehat{<SE>}")
            self.operators[role] = OperatorForm(head, "[]" if role == "E" else "()", typed)


def _read(path: Path, expand: Expander) -> Notation:
    with path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"a notation file may have at most {MAX_BYTES:,} bytes")
    try:
        settings = tomllib.loads(decode(content).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{error}; write each line as role = 'LaTeX', in single quotes") from None
    base, symbols = settings.pop("base", "islr"), settings.pop("symbols", {})
    conditional = settings.pop("conditional", None)
    if not isinstance(conditional, bool | None):
        raise InputError("conditional must be true or false, without quotes")
    if settings or not isinstance(base, str) or not isinstance(symbols, dict):
        stray = f"{next(iter(settings))} is not a setting: " if settings else ""
        raise InputError(f"{stray}the file holds base = 'islr' (or another), then a [symbols] table")
    usual = get_notation(base)
    overrides = _Overrides(usual, expand)
    for role, value in symbols.items():
        overrides.add(role, value)
    # A lecturer who calls the estimates a and b should not have to rename the trial values too.
    spare = _SPARE_TRIALS if {"a", "b"} & set(overrides.symbols.values()) else {}
    notation = usual.override(spare | overrides.symbols, path.stem).conditioned(conditional)
    if overrides.undefined:
        warnings.warn(
            f"{path}: no --preamble spells out {', '.join(overrides.undefined)} in letters, accents and "
            f"fonts, so figures, and all but LaTeX for your own preamble, show {usual.name}'s symbols",
            stacklevel=1,
        )
    return replace(notation, operators=overrides.operators, macros=overrides.macros)


def load_notation(notation: str | Path | Notation, expand: Expander = _no_macros) -> Notation:
    """A built-in notation by name, or the one in a TOML file, which may use macros that `expand` knows."""
    if isinstance(notation, Notation) or (isinstance(notation, str) and notation.isalnum()):
        return get_notation(notation)
    try:
        return _read(Path(notation), expand)
    except (InputError, OSError) as error:
        raise InputError(f"{notation}: {getattr(error, 'strerror', None) or error}") from None
