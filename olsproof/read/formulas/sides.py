"""What a side may hold besides one expression: a label before a colon, or two signs at once."""

from olsproof.read.formulas.brackets import outermost
from olsproof.read.formulas.chains import Chain
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable

_BOTH_SIGNS = {r"\pm": "+-", r"\mp": "-+"}


def is_hypothesis(side: list[Lexeme]) -> bool:
    """Whether it starts with `H_0:`, perhaps after a word."""
    texts = [lexeme.text for lexeme in side[:7] if lexeme.kind != "word"]
    return texts[:2] in (["H", "_"], [r"\mathcal{H}", "_"], [r"\mathrm{H}", "_"]) and ":" in texts


def drop_model(chain: Chain) -> None:
    """What follows `m_0:` is claimed for that model, which may not be the one in force."""
    left = chain.sides[0]
    texts = [item[0].text for item in outermost(left)]
    if ":" in texts[1:-1] and not chain.is_conditional:
        chain.sides[0] = [x for item in outermost(left)[texts.index(":") + 1 :] for x in item]
        chain.doubt = "What stands before the colon is not read. State it with `assume`."


def with_each_sign(
    left: list[Lexeme], sign: Lexeme, right: list[Lexeme]
) -> list[tuple[list[Lexeme], list[Lexeme]]]:
    """Sides with `\\pm` make two claims, one with the upper signs and one with the lower."""
    in_left, in_right = (any(x.text in _BOTH_SIGNS for x in side) for side in (left, right))
    if not (in_left or in_right):
        return [(left, right)]
    if sign.text == "=" and not in_left:
        raise Unreadable(r"With `\pm` on the right only, either sign may be meant.")

    def chosen(side: list[Lexeme], k: int) -> list[Lexeme]:
        return [
            x._replace(kind="sign", text=_BOTH_SIGNS[x.text][k]) if x.text in _BOTH_SIGNS else x
            for x in side
        ]

    return [(chosen(left, k), chosen(right, k)) for k in (0, 1)]
