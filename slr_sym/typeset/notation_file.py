"""A lecturer's notation: a built-in one by name, or a TOML file that overrides single symbols."""

import re
import tomllib
import unicodedata
from itertools import accumulate
from pathlib import Path

from slr_sym.decoding import decode
from slr_sym.errors import InputError
from slr_sym.typeset.notation import Notation, get_notation

MAX_BYTES, MAX_SYMBOL = 100_000, 80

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
_SPARE_TRIALS = {"trial_intercept": "a_0", "trial_slope": "a_1"}


def _greek(letter: re.Match[str]) -> str:
    *_, case, _, name = ["", "", *unicodedata.name(letter[0], "").split()]
    name = name.lower().replace("lamda", "lambda").replace("epsilon", "varepsilon")
    return f"\\{name.capitalize() if case == 'CAPITAL' else name} "


def _fault(symbol: str) -> str | None:
    if re.search(r"[\x00-\x1f]", symbol):
        return "has a backslash that TOML read as an escape: put it in 'single quotes'"
    if not 0 < len(symbol) <= MAX_SYMBOL:
        return f"must have 1 to {MAX_SYMBOL} characters"
    bare = re.sub(r"<\w+(:\w+)?>", "x", symbol)
    if unknown := [name for name in re.findall(r"\\([A-Za-z]+|.?)", bare) if name not in _COMMANDS]:
        return f"uses \\{unknown[0]}, but a symbol may use only letters, Greek letters, accents and fonts"
    if stray := re.search(r"[^A-Za-z0-9\\{}_^'*(),. ]", bare):
        return f"has the character {stray[0]}, which a symbol cannot hold: write it in LaTeX"
    depths = list(accumulate((character == "{") - (character == "}") for character in bare))
    if min(depths) < 0 or depths[-1]:
        return "has a brace without its mate"
    takers = "|".join(_WITH_ARGUMENT.split())
    if re.search(rf"([_^]|\\({takers})) *([_^}}]|$)|([_^]) *(\\?\w+|\{{[^{{}}]*\}}) *\4", bare):
        return "has a subscript, superscript or accent that is empty or doubled"
    return None


def _symbol(role: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"the symbol for {role} must be text in quotes")
    symbol = re.sub("[Α-ω]", _greek, value.strip(" $")).strip(" ")
    if fault := _fault(symbol):
        raise InputError(f"the symbol for {role} {fault}")
    # SSE is one name, not a product of three letters.
    return re.sub(r"^[A-Za-z]{2,}", r"\\mathrm{\g<0>}", symbol)


def _read(path: Path) -> Notation:
    with path.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"a notation file may have at most {MAX_BYTES:,} bytes")
    try:
        settings = tomllib.loads(decode(content).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{error}; write each line as role = 'LaTeX', in single quotes") from None
    base, symbols = settings.pop("base", "islr"), settings.pop("symbols", {})
    if settings or not isinstance(base, str) or not isinstance(symbols, dict):
        stray = f"{next(iter(settings))} is not a setting: " if settings else ""
        raise InputError(f"{stray}the file holds base = 'islr' (or another), then a [symbols] table")
    overrides = {role: _symbol(role, value) for role, value in symbols.items()}
    # A lecturer who calls the estimates a and b should not have to rename the trial values too.
    spare = _SPARE_TRIALS if {"a", "b"} & set(overrides.values()) else {}
    return get_notation(base).override(spare | overrides, path.stem)


def load_notation(notation: str | Path | Notation) -> Notation:
    """A built-in notation by name, or the one in a TOML file."""
    if isinstance(notation, Notation) or (isinstance(notation, str) and notation.isalnum()):
        return get_notation(notation)
    try:
        return _read(Path(notation))
    except (InputError, OSError) as error:
        raise InputError(f"{notation}: {getattr(error, 'strerror', None) or error}") from None
