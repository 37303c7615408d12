"""Turning a formula's tokens into the grammar's terminals: layout and decoration go, words are joined."""

import re
from collections.abc import Iterator
from itertools import groupby

from slr_sym.checker import limits
from slr_sym.checker.limits import Unreadable
from slr_sym.checker.reading.tokens import Stream, Token, plain, spell
from slr_sym.checker.reading.words import CONNECTIVES, WORDS, join


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


_SILENT = {"~", "\\ ", "\\\n", "\n\n"} | _commands(
    """, ; : ! > / displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed middle
    big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm tiny scriptsize
    footnotesize small normalsize large Large LARGE huge Huge thinspace enspace medspace thickspace hfill
    negthinspace allowbreak displaybreak pause hline strut mathstrut relax xspace protect it cal nobreak
    centering noindent square blacksquare checkmark nonscript delimsize"""
)
_WIDE = {"~", "\\ ", r"\;"}
_DROP_ARGUMENT = _commands(
    """label tag color vspace phantom hphantom vphantom textcolor colorbox
    underset mspace class cssId htmlClass require noalign cancelto"""
)
_KEEP_ARGUMENT = _commands(
    """boxed ensuremath mathop mathrel mathbin mathord mathopen mathclose smash mathclap mathllap mathrlap
    lefteqn shoveleft shoveright cancel bcancel xcancel alert only onslide uncover visible action bbox
    underbrace overbrace underbracket overbracket Uunderbracket Uoverbracket substack Aboxed"""
)
_FONTS = _commands("mathrm mathsf mathtt mathit mathbb mathcal mathscr operatorname Bbb mathnormal")
_TEXTS = _commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
_BREAKS = _commands("intertext shortintertext eqref ref cref Cref autoref footnote")
_STACKED = {r"\sim": r"\tilde", r"\wedge": r"\hat", r"\land": r"\hat", "-": r"\bar"}
_ARITY = {"FRAC": 2, "SQRT": 1, "ACCENT": 1, "SUB": 1, "SUP": 1}

_TERMINALS = {
    "REL": {
        "=": r"= \equiv",
        ":=": r"\coloneqq \triangleq \doteq \defeq \eqqcolon",
        "!=": r"\ne \neq",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"\le \leq \leqslant",
        ">=": r"\ge \geq \geqslant",
        "~": r"\sim",
        "approx": r"\approx \simeq \cong \propto \ll \gg",
        "in": r"\in \notin \to \rightarrow \mapsto \leftarrow \subset \subseteq \perp \longrightarrow",
    },
    "ARROW": {
        "implies": r"""\Rightarrow \Longrightarrow \implies \Leftrightarrow \Longleftrightarrow \iff
        \longleftrightarrow \therefore \Downarrow \Leftarrow \Updownarrow"""
    },
    "PROSE": {"since": r"\because", "for all": r"\forall", "and": r"\land \wedge \&"},
    "SIGN": {"+": "+", "-": "-", r"\pm": r"\pm"},
    "OP": {"*": r"* \cdot \times \ast \star", "/": r"/ \div"},
    "OPEN": {"(": r"( \lparen", "[": r"[ \lbrack", r"\{": r"\{ \lbrace"},
    "CLOSE": {")": r") \rparen", "]": r"] \rbrack", r"\}": r"\} \rbrace"},
    "BAR": {"|": r"| \vert", r"\lvert": r"\lvert", r"\rvert": r"\rvert"},
    "GIVEN": {"|": r"\mid \given"},
    "FRAC": {"": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"},
    "SQRT": {"": r"\sqrt"},
    "ACCENT": {
        r"\hat": r"\hat \widehat",
        r"\bar": r"\bar \overline \widebar",
        r"\tilde": r"\tilde \widetilde",
        r"\check": r"\check",
        r"\dot": r"\dot",
        r"\breve": r"\breve",
        r"\mathbf": r"\mathbf \boldsymbol \bm \symbf \vec \pmb \underline",
    },
    "NAME": {
        r"\dots": r"\dots \ldots \cdots \dotsb \dotsc",
        r"\epsilon": r"\varepsilon",
        r"\sum": r"\sum \Sigma",
        r"\log": r"\ln",
        r"\top": r"\intercal",
    },
    "SUB": {"_": r"_ \_"},
    "SUP": {"^": "^"},
    "PRIME": {"'": "'"},
    "COMMA": {",": ", ;"},
    "COLON": {":": r": \colon"},
    "STOP": {".": ". ?"},
    "GAP": {"": r"\quad \qquad"},
    "TAB": {"&": "&"},
    "ROW": {"": r"\\ \cr \newline"},
    "CODE": {"inline code": "`"},
}
_KINDS = {
    spelling: (text, kind)
    for kind, texts in _TERMINALS.items()
    for text, spellings in texts.items()
    for spelling in spellings.split()
}

_STACKS = (
    r"(?:equation|align|flalign|gather|multline|eqnarray|displaymath|d?math|split|aligned|[lr]?gathered)"
)
_COUNTED = r"(?:alignat|alignedat|IEEEeqnarray|array|subarray)"
_OPERATOR = re.compile(r"\\(?:E|(?i:var|cov|corr?|se|sd))")
_GAP = re.compile(r"[1-9]\d+ ?(?:pt|mm)|[1-9][\d.]* ?em|(?:[1-9]|0?\.[3-9])[\d.]* ?(?:cm|in)")


def clean(tokens: list[Token]) -> list[Token]:
    cleaned = _Cleaner(plain(tokens), 0).run()
    texts = [token.text for token in cleaned]
    if "i" not in texts and "_{n=1}^{N}" in "".join(texts):  # n is the index, as in machine learning
        return [token._replace(text="i") if token.text == "n" else token for token in cleaned]
    return cleaned


class _Cleaner:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        if depth > limits.NESTING:
            raise Unreadable(f"past the limit of {limits.NESTING} nested brackets")
        self.stream, self.depth = Stream(tokens), depth
        self.out: list[Token] = []
        self.lefts: list[int | None] = []  # for each \left. still open, where it stood in the output

    def run(self) -> list[Token]:
        for token in self.stream:
            self.step(token)
        return join(self.out)

    def inner(self, tokens: list[Token]) -> list[Token]:
        return _Cleaner(tokens, self.depth + 1).run()

    def here(self, text: str, kind: str) -> Token:
        return Token(text, self.stream.reached, self.stream.reached, False, kind)

    def braced(self, tokens: list[Token], start: Token) -> list[Token]:
        return [start.becomes("{", "LBRACE"), *tokens, self.here("}", "RBRACE")]

    def step(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text in _WIDE and stream.peek() in _WIDE:  # spaces by the handful part two statements
            self.out.append(token.becomes("", "GAP"))
        if text in _SILENT or text.startswith(r"\end{"):
            self.out += [token.becomes("", "SPACE")] * (text in _WIDE)
            return
        if token.kind == "NAME":
            self.out.append(token)
        elif text in (r"\overset", r"\stackrel"):
            mark = spell(stream.argument())
            stream.push([token.becomes(_STACKED[mark])] if mark in _STACKED else [])
        elif text == "(" and stream.skip(r"\#"):  # bookdown's label
            stream.until(")")
        elif text in _DROP_ARGUMENT:
            _ = stream.skip("*"), stream.option(), stream.argument()
        elif text == r"\hspace":
            stream.skip("*")
            self.out += [token.becomes("", "GAP")] * bool(_GAP.fullmatch(spell(stream.argument())))
        elif _OPERATOR.fullmatch(text) and (stream.skip("*") or stream.peek() == "{"):
            operand = stream.argument()  # a macro from another file, which sets its own brackets
            stream.push([token.becomes(text[1:], "NAME"), token.becomes("("), *operand, self.here(")", "")])
        elif text in _KEEP_ARGUMENT:
            self.decoration(token)
        elif text in _FONTS or text in _TEXTS:
            stream.skip("*")
            self.lettering(token, stream.argument())
        elif text in (r"\rm", r"\sf", r"\tt"):
            self.lettering(token, list(stream))
        elif text == r"\bf":
            stream.push([token.becomes(r"\mathbf")])
        elif text in _BREAKS:
            stream.argument()
            self.out += [token.becomes("by", "PROSE"), *[token.becomes("", "ROW")] * ("intertext" in text)]
        elif text == r"\parbox":
            _ = stream.option(), stream.argument(), stream.argument()
            self.out.append(token.becomes("by", "PROSE"))
        elif text == r"\Sexpr":
            stream.argument()
            self.out.append(self.here("inline code", "CODE"))
        elif text in (r"\left", r"\right"):
            self.delimiter(token)
        elif text.startswith(r"\begin{"):
            self.environment(token)
        elif text == "{":
            self.group(token, stream.until("}"))
        elif text == r"\over":
            above, below = join(self.out), self.inner(list(stream))
            self.out = [token.becomes("", "FRAC"), *self.braced(above, token), *self.braced(below, token)]
        elif text == r"\not" and stream.skip("="):
            self.out.append(token._replace(text="!=", end=stream.reached, kind="REL"))
        elif text in _KINDS:
            self.terminal(token.becomes(*_KINDS[text]))
        elif text.isascii() and text.isalnum():
            self.out.append(token.becomes(text, "DIGIT" if text.isdigit() else "LETTER"))
        elif re.fullmatch(r"\\[A-Za-z]+", text):
            self.out.append(
                token.becomes(text[1:] if WORDS.fullmatch(text[1:]) and text != r"\log" else text, "NAME")
            )
        else:
            self.out.append(token.becomes(text, "OTHER"))

    def terminal(self, token: Token) -> None:
        stream, last = self.stream, self.out[-1] if self.out else None
        if token.kind == "ROW":
            stream.skip("*")
            if stream.peek() == "[":
                option = stream.option() or []
                if not re.fullmatch(r"[-\d. ]+(?:pt|e[xm]|[cm]m|in|\\\w+)", spell(option)):
                    stream.push([token.becomes("["), *option, self.here("]", "")])
        elif (
            last
            and token.text
            and not token.spaced
            and last.text + token.text in (":=", "=:", "<=", ">=", "!=", "==")
        ):
            joined = last.text + token.text
            start = self.out.pop().start
            token = token._replace(text={"=:": ":=", "==": "="}.get(joined, joined), start=start, kind="REL")
        elif token.kind == "PRIME" and self.depth and last and last.text.rstrip("'") in ("i", "j"):
            self.out[-1] = last._replace(text=last.text + "'", end=token.end, kind="NAME")  # an index: i'
            return
        self.out.append(token)
        for _ in range(_ARITY.get(token.kind, 0)):
            inner = self.inner(self.argument(token))
            if not inner and token.kind in ("SUB", "SUP"):  # an empty script, as a macro may leave
                self.out.pop()
                return
            if token.kind == "SUB" and [t.text.lower() for t in inner[:2]] in (["y", "|"], ["y", "*"]):
                inner[1] = inner[1].becomes("|", "NAME")  # part of the name, as in s_{y|x}
            stop = token.kind != "SUB" or len(inner) > 2  # the sentence's full stop, shut in by a brace
            self.out += self.braced(
                inner[:-1] if stop and inner and inner[-1].kind in ("STOP", "COMMA") else inner, token
            )

    def argument(self, command: Token) -> list[Token]:
        """A command's argument, which may itself be a command: \\hat\\mathbf{y}, x^\\mathrm{T}."""
        stream = self.stream
        if command.kind == "SQRT" and stream.peek() == "(":  # as typed in Unicode: √(n - 2)
            return [next(stream), *stream.until(")", opener="("), self.here(")", "")]
        tokens: list[Token] = []
        last = ""
        while not tokens or last in _FONTS | _TEXTS or _ARITY.get(_KINDS.get(last, ("", ""))[1]) == 1:
            braced = stream.peek() == "{"
            taken = stream.argument()
            last = "" if braced else taken[0].text
            tokens += self.braced(taken, command) if braced and tokens else taken
            if braced:
                break
        if command.kind in ("SUB", "SUP") and tokens and tokens[-1].text in ("*", r"\*", r"\ast", r"\star"):
            tokens[-1] = tokens[-1].becomes(r"\ast", "NAME")  # a mark, not a product
        return tokens

    def decoration(self, token: Token) -> None:
        stream = self.stream
        if stream.skip("<"):  # a beamer overlay
            stream.until(">")
        if token.text in (r"\smash", r"\bbox"):
            stream.option()
        if token.text == r"\onslide" and stream.peek() != "{":
            return
        content = stream.argument()
        if "brac" in token.text and (stream.skip("_") or stream.skip("^")):  # the brace's label
            self.argument(token)
        self.group(token, content)

    def group(self, token: Token, content: list[Token]) -> None:
        """Braces print nothing, so they group only under a script, after Σ, or as some macro's argument."""
        inner = self.inner(content)
        argument = self.out and self.out[-1].kind == "NAME" and self.out[-1].text.startswith("\\")
        enclosed = argument and token.text == "{" and any(t.kind in ("REL", "COMMA") for t in inner)
        if len(inner) > 1 and (enclosed or self.stream.peek() in ("^", "_") or self.follows_sum()):
            inner = self.braced(inner, token)
        elif inner and all(t.kind != "REL" for t in inner):
            inner[0] = inner[0]._replace(start=token.start, spaced=True)
            inner[-1] = inner[-1]._replace(end=max(inner[-1].end, self.stream.reached))
        self.out += inner

    def follows_sum(self) -> bool:
        depth = 0
        for token in reversed(self.out[-30:]):
            depth += (token.kind == "RBRACE") - (token.kind == "LBRACE")
            if depth == 0 and token.kind not in ("LBRACE", "SUB", "SUP"):
                return token.text == r"\sum"
        return False

    def lettering(self, token: Token, content: list[Token]) -> None:
        if token.text in _TEXTS:
            content = list(_without_styles(content))
        written = spell(t for t in content if t.text not in _SILENT | {"{", "}"} | _FONTS | _TEXTS)
        token = token._replace(end=self.stream.reached)
        word = written.replace(".", "") if re.fullmatch(r"s\.[ed]\.?|d\.f\.?", written) else written
        word = re.sub(r"^([A-Z][a-z]+) ([SM]S)$", r"\2\1", word)  # Total SS
        apart = token.text in _TEXTS and content and content[0].spaced and re.fullmatch("[a-z]{4,}", word)
        if re.fullmatch("[A-Za-z]+", word) and not (CONNECTIVES.fullmatch(word) or apart):
            label = word in ("k", "l", "m")  # set upright, it is no index
            self.out.append(token.becomes(rf"\mathrm{{{word}}}" if label else word, "NAME"))
        elif (token.text in _FONTS and not CONNECTIVES.fullmatch(word)) or token.text == r"\rm":
            self.group(token, content)
        elif re.fullmatch(r"[A-Za-z]+[(\[]|[-+=()\[\]\d.]+|(?:Var|SE|Cov)\W.*", written):
            self.group(token, [t for t in content if t.text != "$"])
        elif written:
            mathematics = False
            for fence, run in groupby(content, lambda t: t.text in ("$", r"\(", r"\)")):
                if fence:
                    mathematics = not mathematics
                else:
                    words = list(run)
                    self.out += self.inner(words) if mathematics else [token.becomes(spell(words), "PROSE")]
            self.out.append(self.here("", "PROSE"))

    def delimiter(self, token: Token) -> None:
        stream = self.stream
        mark = next(stream, token.becomes("."))._replace(start=token.start)
        if token.text == r"\left":
            self.lefts.append(len(self.out) if mark.text == "." else None)
            if mark.text in (r"\{", r"\lbrace") and stream.peek().startswith(r"\begin"):
                return
        elif self.lefts and (start := self.lefts.pop()) is not None:
            kinds = [t.kind for t in self.out]
            if "ROW" in kinds[start:] and mark.text in (r"\}", r"\rbrace"):
                return
            # Unless it closes a bracket from an earlier row, \left. a \right] is a group.
            if mark.text != "." and kinds.count("OPEN") == kinds.count("CLOSE"):
                self.out[start:] = self.braced(self.out[start:], token)
                if _KINDS.get(mark.text, ("", ""))[1] in ("CLOSE", "BAR"):
                    return
        if mark.text != ".":
            stream.push([mark])

    def environment(self, token: Token) -> None:
        name = token.text[len(r"\begin{") : -1].rstrip("*")
        if re.fullmatch(_COUNTED, name):
            _ = self.stream.option(), self.stream.argument()
        if name != "array" and re.fullmatch(f"{_STACKS}|{_COUNTED}", name):
            return
        content = self.inner(self.stream.until(token.text.replace("begin", "end"), opener=token.text))
        leading = not self.out or self.out[-1].kind in (
            "ROW",
            "TAB",
            "ARROW",
            "GAP",
            "PROSE",
            "COLON",
            "COMMA",
        )
        if name.endswith(("array", "cases")) and leading and any(t.kind == "REL" for t in content):
            self.out += [*content, self.here("", "ROW")]
        else:
            what = "a formula by cases" if "cases" in name else "a matrix"
            self.out.append(token._replace(text=what, end=self.stream.reached, kind="CODE"))


def _without_styles(text: list[Token]) -> Iterator[Token]:
    stream = Stream(text)
    for token in stream:
        if token.text == r"\color":
            _ = stream.option(), stream.argument()
        elif token.text not in _SILENT or not token.text[1:].isalpha():
            yield token
