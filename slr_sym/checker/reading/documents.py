"""Finding the formulas in a document, in reading order, with the prose that leads up to each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from slr_sym.checker import limits
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.reading.macros import DEFINERS, Macros
from slr_sym.checker.reading.sources import LATEX, Source, load
from slr_sym.checker.reading.tokens import Lexer, Stream, Token, lex, spell
from slr_sym.errors import InputError


@dataclass(frozen=True, eq=False)
class Formula:
    source: Source
    start: int
    end: int
    tokens: list[Token]  # with macros expanded
    display: bool = True
    before: str = ""  # the prose since the last formula
    section: int = 0
    heading: str = ""
    problem: str = ""  # why it has no tokens
    after: int = 0  # where the formula before it ends


_DISPLAYS = "(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath|IEEEeqnarray)"
_BARE_DISPLAYS = f"(?:{_DISPLAYS}|aligned|split|array|cases)"
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_INCLUDES = {r"\input", r"\include", r"\subfile", r"\SweaveInput", r"\usepackage"}
_HEADINGS = {r"\chapter", r"\section", r"\subsection", r"\subsubsection"}

_LATEX = re.compile(
    r"""(?P<skip>%.*
      | ^[ \t]*<<.*>>=(?s:.*?)(?:^[ \t]*@|\Z)
      | \\begin\{(?P<code>[vV]erbatim\*?|lstlisting|minted|comment|alltt|Sinput|Soutput|tikzpicture)\}
        (?s:.*?)(?:\\end\{(?P=code)\}|\Z)
      | \\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)
      | \\end\{document\}(?s:.*)
      | \\(?:verb\*?|lstinline)(?P<mark>[^\w\s{]).{0,500}?(?P=mark)
      | \\(?:Sexpr|url|href|lstinline)\{[^}\n]{0,500}\}
    ) | \\(?:[a-zA-Z]+|.) | \$""",
    re.VERBOSE | re.MULTILINE,
)

_PARAGRAPH = r"(?:(?!\n[ \t>]*\n)[^\f])"
_MARKDOWN = re.compile(
    rf"""^[ \t>]*(?P<fence>```+|~~~+|:::+(?=\{{math))(?P<info>[^`\n]*)\n
        (?P<fenced>[^\f]*?)(?:^[ \t>]*(?P=fence)[`~:]*[ \t]*$|\f|\Z)
      | <!--[^\f]*?(?:-->|\f|\Z) | <(?P<tag>pre|code|script|style)\b[^\f]*?(?:</(?P=tag)>|\f|\Z)
      | (?:\{{math\}}|\$)`(?P<role>[^`\f]{{1,2000}})`\$?
      | (?<!`)(?P<ticks>`{{1,3}})(?!`){_PARAGRAPH}{{1,2000}}?(?P=ticks)
      | \{{\{{<\s*include\s+(?P<include>[^\s>]+)\s*>\}}\}}
      | ^\#{{1,6}}[ \t](?=(?P<heading>.*))
      | (?P<open>\{{\$\$\}}|\$\$|\\\\?[\[(]|\\begin\{{{_BARE_DISPLAYS}\*?\}})
      | \$(?P<inline>(?:(?!\n[ \t>]*\n)(?:`r\ [^`\n]*`|\\.|[^$\\`\f]))++)\$(?!\d)
      | (?P<definer>\\(?:{"|".join(name[1:] for name in sorted(DEFINERS))})\b)
      | \\[\\$`]
      | (?:\A|(?<=\n\n))(?P<code>(?:(?:\ {{4}}|\t)[^$\\\n]*(?:\n|\Z))++)
      | (?:\A|(?<=\n\n))(?!\\begin|\\\[|\\(?:re)?new|\\def)
        (?P<bare>[^$`\n\#<|*=]*+=[^$`\n]*+)(?=\n\n|\n?\Z)""",
    re.VERBOSE | re.MULTILINE,
)
# What stands inside a Markdown formula without being part of it: inline code, and MyST options.
_FOREIGN = re.compile(r"`[^`]*`|(?<=\n)[ \t]*:\w+:.*|\A[ \t]*:\w+:.*")


def formulas(path: Path) -> list[Formula]:
    document = _Document(path)
    document.read(path, load(path))
    return document.formulas


def lone_formula(text: str) -> Formula:
    """One formula given as text, with or without its delimiters."""
    inner = re.fullmatch(r"\s*(?:\$\$?|\\[\[(])(.*?)(?:\$\$?|\\[\])])\s*", text, re.DOTALL)
    source = Source.of(inner[1] if inner else text)
    return Formula(source, 0, len(source.text), Macros().expand(lex(source.text)))


class _Document:
    def __init__(self, root: Path) -> None:
        self.formulas: list[Formula] = []
        self._root = root
        self._macros = Macros()
        self._open: list[Path] = []
        self._seen: set[Path] = set()
        self._prose: list[str] = []
        self._section = 0
        self._heading = ""

    def read(self, path: Path, source: Source) -> None:
        self._open.append(path.resolve())
        self._seen.add(path.resolve())
        (self._latex if path.suffix.lower() in LATEX else self._markdown)(source)
        self._open.pop()

    def _add(self, source: Source, start: int, end: int, tokens: Iterable[Token], display: bool) -> None:
        try:
            expanded, problem = self._macros.expand(tokens), ""
        except Unreadable as error:
            expanded, problem = [], str(error)
        before = "".join(self._prose)
        self._prose = []
        after = self.formulas[-1].end if self.formulas and self.formulas[-1].source is source else 0
        self.formulas.append(
            Formula(
                source, start, end, expanded, display, before, self._section, self._heading, problem, after
            )
        )

    def _refuse(self, source: Source, start: int, end: int, problem: str) -> None:
        self.formulas.append(Formula(source, start, end, [], section=self._section, problem=problem))

    def _begin_section(self, heading: str) -> None:
        self._section += 1
        self._heading = heading

    def _include(self, name: str, source: Source, start: int, end: int, suffix: str) -> None:
        folders = (self._root.parent, self._open[-1].parent, self._root.resolve().parent.parent)
        try:
            places = (folder / file for folder in folders for file in (name + suffix, name))
            path = next((place for place in places if place.is_file()), None)
            if path is None:
                if suffix != ".sty":
                    raise InputError("this file was not found, so it is not checked")
            elif path.resolve() in self._open:
                raise InputError("this file includes itself")
            elif len(self._open) > limits.INCLUDE_DEPTH:
                raise InputError(f"past the limit of {limits.INCLUDE_DEPTH} nested files")
            elif path.resolve() not in self._seen:
                self.read(path, load(path))
        except (ValueError, OSError) as error:
            self._refuse(source, start, end, str(error))

    def _latex(self, source: Source) -> None:
        lexer, offset = Lexer(source.text), 0
        while found := _LATEX.search(source.text, offset):
            self._prose.append(source.text[offset : found.start()])
            offset = found.end()
            if found["skip"]:
                continue
            stream = Stream(lexer.tokens(found.start()))
            try:
                self._command(stream, source)
            except Unreadable as error:
                self._refuse(source, found.start(), offset, str(error))
            offset = max(offset, stream.reached)

    def _command(self, stream: Stream, source: Source) -> None:
        first = next(stream, Token("", 0, 0))
        text = self._macros.alias(first)
        if text in _CLOSERS or re.fullmatch(rf"\\begin\{{{_DISPLAYS}\*?\}}", text):
            closer = _CLOSERS.get(text) or text.replace("begin", "end")
            tokens = list(self._mathematics(stream, closer))
            if text not in _CLOSERS:
                tokens = [first.becomes(text), *tokens]
            self._add(source, first.end, stream.reached, tokens, display=text not in ("$", r"\("))
        elif text in DEFINERS:
            self._macros.define(text, stream)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            _ = stream.argument(), stream.option(), stream.option(), stream.argument(), stream.argument()
        elif text in _INCLUDES:
            stream.option()
            bare = re.compile(r"[ \t]+([\w./-]+)").match(source.text, first.end)
            name = bare[1] if bare else spell(stream.argument())
            suffix = ".sty" if text == r"\usepackage" else ".tex"
            self._include(name, source, first.start, bare.end() if bare else stream.reached, suffix)
        elif text in _HEADINGS:
            self._begin_section(source.text[first.end : first.end + 200].partition("\n")[0])

    def _mathematics(self, stream: Stream, closer: str) -> Iterator[Token]:
        depth = 0
        for token in stream:
            if closer == "$" and token.text == "$$" and depth <= 0:
                stream.reached -= 1  # one formula ends where the next begins
                return
            if self._macros.alias(token) == closer and (depth <= 0 or closer != "$"):
                return
            if token.text == "\n\n" and closer in _CLOSERS.values():
                break
            depth += (token.text == "{") - (token.text == "}")
            yield token
        raise Unreadable(f"a closing {closer} is missing")

    def _markdown(self, source: Source) -> None:
        text, offset = source.text, 0
        unclosed: dict[str, int] = {}  # how far each closer is known to be absent
        while found := _MARKDOWN.search(text, offset):
            self._prose.append(text[offset : found.start()])
            offset = found.end()
            if found["fence"] and found["info"].strip().startswith(("math", "{math}", "{=latex}", "{=tex}")):
                self._markdown_formula(source, *found.span("fenced"))
            elif found["fence"] and _holds_prose(found["info"]):
                offset = found.start("fenced")
                text = _blank(text, found.end("fenced"), found.end())
            elif found["role"] or found["inline"]:
                group = "role" if found["role"] else "inline"
                if found["inline"] and _is_money(found["inline"]):
                    offset = found.start() + 1
                else:
                    self._markdown_formula(source, *found.span(group), display=False)
            elif opener := found["open"]:
                closer = (
                    opener.replace("begin", "end").replace("[", "]").replace("(", ")").replace("{$", "{/$")
                )
                if unclosed.get(closer, -1) < offset:
                    close = re.compile(re.escape(closer) + r"|\f|\Z").search(text, offset)
                    assert close
                    if close[0] == closer:
                        span = (found.start(), close.end()) if "begin" in opener else (offset, close.start())
                        self._markdown_formula(source, *span, display="(" not in opener)
                        offset = close.end()
                        continue
                    unclosed[closer] = close.start()
                self._refuse(source, *found.span(), f"a closing {closer} is missing")
            elif found["definer"]:
                paragraph = text[offset : offset + limits.SIDE_TOKENS].partition("\n\n")[0]
                stream = Stream(lex(paragraph, offset))
                try:
                    self._macros.define(found["definer"], stream)
                except Unreadable as error:
                    self._refuse(source, *found.span(), str(error))
                offset = max(offset, stream.reached)
            elif found["include"]:
                self._include(found["include"], source, *found.span(), "")
            elif found["heading"] is not None:
                self._begin_section(found["heading"])
            elif found["bare"] and _is_mathematics(found["bare"]):
                self._markdown_formula(source, *found.span("bare"))
            elif found["bare"]:
                self._prose.append(found[0][0])
                offset = found.start() + 1

    def _markdown_formula(self, source: Source, start: int, end: int, display: bool = True) -> None:
        def blank(found: re.Match[str]) -> str:
            return ("`" if found[0].startswith("`") else "").ljust(len(found[0]))

        text = _FOREIGN.sub(blank, source.text[start:end])
        if source.line_up_to(start, 9).lstrip().startswith(">"):
            text = re.sub(r"(?<=\n)[ \t>]+", blank, text)  # it stands in a block quote
        tokens = lex(text, start)
        self._add(source, start, end, islice(tokens, limits.FORMULA_TOKENS + 1), display)


def _holds_prose(info: str) -> bool:
    """Whether a fence is a MyST or bookdown block of text, such as a note or a theorem."""
    kinds = "note|tip|hint|warning|important|admonition|exercise|solution|prf:|theorem|lemma|proof|definition"
    return bool(re.match(rf"\s*\{{(?:{kinds}|example|dropdown|margin)", info))


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + re.sub("[`~]", " ", text[start:end]) + text[end:]


def _is_money(inline: str) -> bool:
    return inline[0].isdigit() and inline[-1].isspace()


def _is_mathematics(line: str) -> bool:
    """Whether a paragraph with no delimiters is a display: it has mathematical marks and no words."""
    rest = re.sub(r"\\(?:text|mathrm|operatorname)\{[^}]*\}|\\[a-zA-Z]+|Var|Cov", " ", line)
    return bool(re.search(r"[\\^_]|[^\x00-\x7f]", line)) and not re.search(r"[a-z]{3}|\\[(\[]", rest)
