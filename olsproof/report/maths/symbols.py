"""The commands that reports can set. All are in LaTeX, amsmath or amssymb, and none is active."""

import unicodedata


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + pair[:-1]: pair[-1] for pair in pairs.split()}


LETTERS = _table(
    "alphaα betaβ gammaγ deltaδ varepsilonε epsilonϵ zetaζ etaη thetaθ varthetaϑ iotaι kappaκ "
    "lambdaλ muμ nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ varphiφ phiϕ "
    "chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ "
    "varGammaΓ varDeltaΔ varThetaΘ varLambdaΛ varPiΠ varSigmaΣ varPhiΦ varPsiΨ varOmegaΩ "
    "ellℓ imathı jmathȷ partial∂ nabla∇ infty∞ top⊤ intercal⊺ bot⊥ prime′ dagger† emptyset∅ "
    "varnothing∅ forall∀ exists∃ neg¬ ldots… dots… cdots⋯ vdots⋮ ddots⋱ square□ "
    "blacksquare■ checkmark✓ backslash\\ %% ## && $$ __"
)
RELATIONS = {sign: sign for sign in "=<>:"} | _table(
    "neq≠ ne≠ leq≤ le≤ geq≥ ge≥ leqslant⩽ geqslant⩾ ll≪ gg≫ prec≺ preceq⪯ succ≻ succeq⪰ "
    "preccurlyeq≼ succcurlyeq≽ sim∼ simeq≃ approx≈ cong≅ equiv≡ propto∝ doteq≐ triangleq≜ in∈ "
    "notin∉ ni∋ subset⊂ subseteq⊆ supset⊃ supseteq⊇ perp⊥ parallel∥ mid| to→ rightarrow→ "
    "leftarrow← gets← leftrightarrow↔ longrightarrow⟶ mapsto↦ Rightarrow⇒ Leftarrow⇐ "
    "Leftrightarrow⇔ implies⟹ Longrightarrow⟹ iff⟺ Longleftrightarrow⟺ uparrow↑ downarrow↓ "
    "therefore∴ because∵"
)
ADDITIVE = {"+": "+", "-": "−"} | _table("pm± mp∓")
MULTIPLICATIVE = {"*": "*"} | _table(
    "cdot· times× div÷ ast∗ star⋆ circ∘ bullet∙ otimes⊗ oplus⊕ odot⊙ cup∪ cap∩ setminus∖ "
    "wedge∧ vee∨"
)
OPENING = {"(": "(", "[": "["} | _table("{{ lbrace{ langle⟨ lvert| lVert‖ lfloor⌊ lceil⌈")
CLOSING = {")": ")", "]": "]"} | _table("}} rbrace} rangle⟩ rvert| rVert‖ rfloor⌋ rceil⌉")
FENCES = OPENING | CLOSING | {"|": "|", "/": "/"} | _table("|‖ vert| Vert‖")
LARGE = _table("sum∑ prod∏ int∫ bigcup⋃ bigcap⋂")
SYMBOLS = LETTERS | RELATIONS | ADDITIVE | MULTIPLICATIVE | FENCES | LARGE

WITH_LIMITS = {rf"\{name}" for name in ("min", "max", "sup", "inf", "lim")}
FUNCTIONS = WITH_LIMITS | {
    rf"\{name}"
    for name in ("arg", "cos", "det", "dim", "exp", "ker", "ln", "log", "Pr", "sin", "tan", "tanh")
}
# In em.
SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.33, "~": 0.33, r"\!": 0.0}
SPACES |= {r"\quad": 1.0, r"\qquad": 2.0}

# Each accent as a combining character, and as a sign by itself.
ACCENTS = {
    r"\hat": "\u0302ˆ",
    r"\widehat": "\u0302^",
    r"\bar": "\u0304¯",
    r"\overline": "\u0305‾",
    r"\tilde": "\u0303˜",
    r"\widetilde": "\u0303~",
    r"\check": "\u030cˇ",
    r"\breve": "\u0306˘",
    r"\dot": "\u0307˙",
    r"\ddot": "\u0308¨",
    r"\vec": "\u20d7→",
}
# Each font with Unicode's name for its alphabet.
FONTS = {
    r"\mathrm": "",
    r"\mathit": "",
    r"\mathsf": "",
    r"\mathtt": "",
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
}
OPERATOR_NAMES = (r"\operatorname", r"\operatorname*")
FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac")
BRACES = {r"\underbrace": "⏟", r"\overbrace": "⏞"}
STACKS = (r"\overset", r"\stackrel", r"\underset")
TEXTS = (r"\text", r"\textrm", r"\textit", r"\textbf", r"\textsf", r"\texttt", r"\mbox")
GRIDS = {
    "aligned": ("", ""),
    "gathered": ("", ""),
    "matrix": ("", ""),
    "bmatrix": ("[", "]"),
    "pmatrix": ("(", ")"),
    "vmatrix": ("|", "|"),
    "cases": ("{", ""),
}


def in_font(font: str, text: str) -> str:
    """The text in the alphabet that Unicode has for a font, where it has one."""
    return "".join(_letter_in(FONTS[font], letter) for letter in text)


def _letter_in(alphabet: str, letter: str) -> str:
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ")
    name = name.replace("LETTER ", "")
    # The oldest letters, such as the R of the real numbers, lie outside the mathematical block.
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet, f"MATHEMATICAL {alphabet[:4]}"):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return letter
