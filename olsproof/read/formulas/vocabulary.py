"""The LaTeX commands that formulas may use, and the one spelling that each is reduced to."""

_words = str.split


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: one for one, spellings in table.items() for spelling in spellings.split()}


GREEK = frozenset(
    _commands(
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu "
        "xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta "
        "Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda "
        "varSigma varPhi varPsi varOmega ell imath jmath"
    )
)
ACCENTS = _spellings(
    {
        r"\hat": r"\hat \widehat",
        r"\bar": r"\bar \overline \widebar",
        r"\tilde": r"\tilde \widetilde",
        **{accent: accent for accent in _commands("check breve dot ddot vec underline mathring")},
    }
)
BOLD, UPRIGHT = r"\mathbf", r"\mathrm"
FONTS = _spellings(
    {
        BOLD: r"\mathbf \boldsymbol \bm \pmb \symbf \symbfit \mathbfit \bold \textbf",
        UPRIGHT: r"\mathrm \mathsf \mathtt \mathit \operatorname \operatornamewithlimits \symup",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathfrak": r"\mathfrak",
    }
)
SWITCHES = _spellings({BOLD: r"\bf", UPRIGHT: r"\rm \sf \tt \it", r"\mathcal": r"\cal"})
TEXTS = frozenset(
    _commands("text textrm textit textsf texttt textup textnormal textsc mbox hbox emph")
)
ASIDES = frozenset(_commands("intertext shortintertext"))
REFERENCES = frozenset(_commands("eqref ref cref Cref autoref"))
FRACTIONS = frozenset(_commands("frac dfrac tfrac cfrac nicefrac sfrac"))
WRAPPERS = frozenset(
    _commands(
        "boxed mathop mathrel mathbin mathord ensuremath smash mathclap mathllap mathrlap "
        "lefteqn shoveleft shoveright cancel bcancel xcancel substack mathnormal"
    )
)
IGNORED = frozenset(
    _commands(
        ", ! : > / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber "
        "notag tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge hline "
        "thinspace negthinspace medspace thickspace enspace allowbreak displaybreak qedhere qed "
        "blacksquare square Box checkmark relax strut mathstrut hfill boldmath protect"
    )
)
IGNORED_WITH_ARGUMENT = frozenset(
    _commands("label tag color phantom hphantom vphantom vspace mspace cline require")
)
SIZERS = frozenset(
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
) | {r"\left", r"\right", r"\middle", r"\mleft", r"\mright"}
CASES = r"\begin{cases}"
MATRICES = {
    "cases": CASES,
    "dcases": CASES,
    "matrix": r"\begin{matrix}",
    "smallmatrix": r"\begin{matrix}",
    "pmatrix": r"\begin{pmatrix}",
    "bmatrix": r"\begin{bmatrix}",
    "Bmatrix": r"\begin{bmatrix}",
    "vmatrix": r"\begin{vmatrix}",
}
LAYOUTS = frozenset(
    _words(
        "aligned align split gather gathered multline multlined eqnarray equation alignat "
        "alignedat flalign array subarray displaymath subequations"
    )
)
ONE_FORMULA = ("multline", "multlined")  # where a row break parts nothing
CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle"}

_KINDS = {
    "rel": {
        "=": r"= \equiv",
        ":=": r"\coloneqq \coloneq \triangleq \defeq",
        "=:": r"\eqqcolon",
        r"\neq": r"\neq \ne",
        "<": r"< \lt",
        ">": r"> \gt",
        r"\leq": r"\leq \le \leqslant \leqq",
        r"\geq": r"\geq \ge \geqslant \geqq",
        r"\preceq": r"\preceq \preccurlyeq",
        r"\succeq": r"\succeq \succcurlyeq",
        r"\sim": r"\sim \thicksim",
        r"\perp": r"\perp \bot",
        r"\perp\!\!\!\perp": r"\indep \independent \Perp \upmodels",
        r"\to": r"\to \rightarrow \longrightarrow",
        **{
            sign: sign
            for sign in _commands(
                "prec succ in notin approx propto simeq cong asymp doteq ll gg subset subseteq "
                "supset mapsto leftarrow gets lesssim gtrsim rightsquigarrow leadsto nsim"
            )
        },
    },
    "arrow": {
        r"\Rightarrow": r"\Rightarrow \Longrightarrow \implies",
        r"\Leftarrow": r"\Leftarrow \Longleftarrow \impliedby",
        r"\Leftrightarrow": r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow",
    },
    "op": {
        r"\cdot": r"\cdot \bullet \centerdot \cdotp",
        r"\top": r"\top \intercal",
        "*": r"* \ast \star",
        "/": r"/ \div",
        r"\dots": r"\dots \ldots \cdots \vdots \ddots \dotsc \dotsb \dotsm",
        **{
            sign: sign
            for sign in _commands(
                "times sum prod partial nabla dagger infty circ otimes odot pm mp"
            )
        },
    },
    "word": {
        name: "\\" + name for name in ("log", "ln", "exp", "det", "min", "max", "arg", "inf", "sup")
    }
    | {"argmin": r"\argmin", "argmax": r"\argmax"},
    "open": {"(": r"( \lparen", "[": r"[ \lbrack", r"\{": r"\{ \lbrace", r"\langle": r"\langle"},
    "close": {")": r") \rparen", "]": r"] \rbrack", r"\}": r"\} \rbrace", r"\rangle": r"\rangle"},
    "bar": {"|": r"| \vert \lvert \rvert", r"\|": r"\| \Vert \lVert \rVert \parallel"},
    "sign": {"+": "+", "-": "-"},
    "sep": {",": ",", ";": ";", ":": r": \colon", r"\mid": r"\mid"},
    "prime": {"'": r"' \prime"},
    "row": {r"\\": r"\\ \cr \newline"},
    "tab": {"&": "&"},
    "quad": {r"\quad": r"\quad \qquad"},
    "gap": {"~": r"~ \;"},
    "stop": {".": "."},
    "over": {r"\over": r"\over"},
    "text": {
        "because": r"\because",
        "therefore": r"\therefore",
        "for all": r"\forall",
        "but not": r"\nRightarrow \nLeftarrow \nLeftrightarrow",
        "and": r"\land \wedge \&",
    },
}
# Tokens that are one lexeme by themselves: spelling -> (kind, text).
SIMPLE = {
    spelling: (kind, one)
    for kind, table in _KINDS.items()
    for spelling, one in _spellings(table).items()
} | {"\\ ": ("gap", "~")}

# Words between formulas, by what they make of the formula that follows.
JOINING = frozenset(
    _words(
        "and where with so then thus hence therefore i.e. ie also while whereas but gives giving "
        "yields yielding equivalently similarly likewise moreover furthermore well"
    )
)
CONDITIONAL = frozenset(_words("if for when whenever provided given assuming under unless"))
QUANTIFIERS = frozenset(["all", "each", "every", "any"])
EXPLAINING = frozenset(["since", "because", "as", "by", "using", "from"])
ALTERNATIVE = frozenset(_words("or iff such vs versus against"))  # either side may fail by itself
CONSTRAINING = frozenset(["s.t.", "subject", "such"])
CONNECTIVES = JOINING | CONDITIONAL | EXPLAINING | ALTERNATIVE | CONSTRAINING | {"a.s."}
