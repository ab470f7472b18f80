"""Mathematical letters and signs of Unicode, spelled as the LaTeX that they stand for."""

import re
import unicodedata
from functools import lru_cache

_NAMED = """
    α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ɛ varepsilon ζ zeta η eta θ theta
    ϑ vartheta ι iota κ kappa λ lambda μ mu µ mu ν nu ξ xi π pi ϖ varpi ρ rho ϱ varrho σ sigma
    ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma Δ Delta ∆ Delta Θ Theta
    Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega ℓ ell
    ≤ leq ⩽ leq ≥ geq ⩾ geq ≠ neq ≈ approx ≡ equiv ∼ sim ≃ simeq ∝ propto ≻ succ ≺ prec ⪰ succeq
    ≽ succeq ⪯ preceq ≼ preceq ⊥ perp ⟂ perp ⫫ perp ∈ in ∉ notin ∣ mid ‖ | ∥ | ⊤ top ⊺ top
    × times · cdot ⋅ cdot ∙ cdot ± pm ∓ mp ÷ div ⊗ otimes ⊙ odot ∘ circ † dagger ⋆ star
    ∑ sum ∏ prod ∫ int ∂ partial ∇ nabla √ sqrt ∞ infty ∀ forall ∃ exists ∴ therefore ∵ because
    … ldots ⋯ cdots ⋮ vdots ⋱ ddots ⟨ langle ⟩ rangle
    → to ↦ mapsto ⇒ Rightarrow ⟹ implies ⇐ Leftarrow ⇔ Leftrightarrow ⟺ iff
""".split()  # noqa: SIM905
_SIGNS = {sign: "\\" + name for sign, name in zip(_NAMED[::2], _NAMED[1::2], strict=True)}
_SIGNS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−–‐‑∗⁄∕′’", "ABEZHIKMNOPTXo----*//''", strict=True))
_SIGNS |= {"″": "''", "≔": ":=", "≝": ":=", "≜": ":="}

_ACCENTS = {
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
    "\u0307": r"\dot",
    "\u0308": r"\ddot",
    "\u030c": r"\check",
    "\u20d7": r"\vec",
}
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\boldsymbol"}

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵖᵠᵗᵀᐟ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵧ"
MARKS = "\u0300-\u036f\u20d7"
# Letters that stand in for a script which Unicode lacks.
_SCRIPTED = {"ᵀ": r"\top ", "ᐟ": "/", "ᵧ": "y", "ᵠ": "q"}


@lru_cache(maxsize=1024)
def spelled(piece: str) -> str:
    """LaTeX for a run of scripts, or for one character with its accents; else the piece itself.

    >>> print(spelled("β̂"), spelled("⁻¹"), spelled("ℝ"))
    \\hat{\\beta} ^{-1} \\mathbb{R}
    """
    for scripts, sign in ((SUPERSCRIPTS, "^"), (SUBSCRIPTS, "_")):
        if piece[0] in scripts:
            inner = "".join(_SCRIPTED.get(letter) or _character(letter) for letter in piece)
            return f"{sign}{{{inner.strip()}}}"
    if (whole := unicodedata.normalize("NFC", piece)) in _SIGNS:
        return _SIGNS[whole]
    base, *marks = list(unicodedata.normalize("NFD", piece))
    if not all(mark in _ACCENTS for mark in marks):
        return piece
    latex = _character(base)
    for mark in marks:
        latex = f"{_ACCENTS[mark]}{{{latex}}}"
    return latex


def _character(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    if unicodedata.category(character) == "Cf":  # zero-width spaces and the like
        return ""
    plain = unicodedata.normalize("NFKC", character)
    if fraction := re.fullmatch(r"(\d+)⁄(\d+)", plain):
        return rf"\frac{{{fraction[1]}}}{{{fraction[2]}}}"
    plain = _SIGNS.get(plain, plain)
    words = unicodedata.name(character, "").split()
    font = next((command for word, command in _FONTS.items() if word in words), None)
    return f"{font}{{{plain}}}" if font else plain
