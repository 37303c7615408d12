"""The LaTeX commands that are known, by what becomes of them."""


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


SILENT = {"~", "\\ ", "\\\n", "\n\n"} | _commands(
    """, ; : ! > / displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed middle
    big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm tiny scriptsize
    footnotesize small normalsize large Large LARGE huge Huge thinspace enspace medspace thickspace hfill
    negthinspace allowbreak displaybreak pause hline strut mathstrut relax xspace protect it nobreak
    centering noindent square blacksquare checkmark nonscript delimsize unboldmath"""
)
WIDE = {"~", "\\ ", r"\;"}
DROP_ARGUMENT = _commands(
    """label tag color vspace phantom hphantom vphantom textcolor colorbox
    mspace class cssId htmlClass require noalign cancelto"""
)
KEEP_ARGUMENT = _commands(
    """boxed ensuremath mathop mathrel mathbin mathord mathopen mathclose smash mathclap mathllap mathrlap
    lefteqn shoveleft shoveright cancel bcancel xcancel alert only onslide uncover visible action bbox
    underbrace overbrace underbracket overbracket Uunderbracket Uoverbracket substack Aboxed"""
)
FONTS = _commands(
    "mathrm mathsf mathtt mathit mathbb mathcal mathscr operatorname Bbb mathnormal mathds mathbbm"
)
BOLD_FONTS = _commands(
    """mathbf boldsymbol bm symbf vec pmb underline bold mathbfit
    utilde undertilde Vec Mat vect mat matr bs mb ve"""
)  # the second line has macros that a chapter often leaves undefined
SCRIPT_FONTS = _commands("mathbb mathcal mathscr Bbb mathds mathbbm")  # 𝕏 is not X
TEXTS = _commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
BREAKS = _commands("intertext shortintertext eqref ref cref Cref autoref footnote")
STACKED = {r"\sim": r"\tilde", r"\wedge": r"\hat", r"\land": r"\hat", "-": r"\bar"}
GREEK = _commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho
    sigma tau phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
)
ARITY = {"FRAC": 2, "SQRT": 1, "ACCENT": 1, "SUB": 1, "SUP": 1}

_TERMINALS = {
    "REL": {
        "=": r"= \equiv",
        ":=": r"\coloneqq \triangleq \doteq \defeq \eqqcolon",
        "!=": r"\ne \neq",
        "<": r"< \lt \prec",
        ">": r"> \gt \succ",
        "<=": r"\le \leq \leqslant \preceq",
        ">=": r"\ge \geq \geqslant \succeq",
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
    "BAR": {"|": r"| \vert", r"\|": r"\| \Vert"} | {bar: bar for bar in _commands("lvert rvert lVert rVert")},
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
        r"\mathbf": " ".join(BOLD_FONTS),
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
KINDS = {
    spelling: (text, kind)
    for kind, texts in _TERMINALS.items()
    for text, spellings in texts.items()
    for spelling in spellings.split()
}
