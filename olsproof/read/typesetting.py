"""Boxes, kerns and slide overlays, which change only how a formula looks."""

import re

from olsproof.read.passage import blanked

_UNSEEN = re.compile(
    r"\\(?:mkern|kern|mskip|hskip)\s*[-+]?[\d.]+\s*(?:mu|pt|em|ex)"
    r"|\\(?:pause|onslide|uncover|visible|alert|footnotemark)(?![A-Za-z])(?:<[^<>]*+>)?"
    r"|(?<=\\only)<[^<>]*+>"
)
_BOX = re.compile(
    r"(?P<box>\\(?:(?P<words>mbox|hbox|text)|fbox|(?:raise|scale)box\{[^{}]*+\}"
    r"|resizebox\{[^{}]*+\}\{[^{}]*+\}))"
    r"(?P<opening>\s*+\{\s*+(?P<bold>\\boldmath\s*+)?(?P<inner>\{\s*+)?\$)"
    r"(?P<formula>[^$]++)(?P<closing>\$\s*+(?(inner)\}\s*+))\}"
)


def without_typesetting(text: str) -> str:
    r"""Text of the same length, so that offsets still hold.

    >>> without_typesetting(r"\mbox{\boldmath $\beta$}")
    '\\boldsymbol{     \\beta }'
    """
    text = _UNSEEN.sub(lambda match: blanked(match[0]), text)
    return _BOX.sub(_unboxed, text) if "$" in text else text


def _unboxed(box: re.Match[str]) -> str:
    if box["words"] and not box["bold"] and "=" in box["formula"]:
        return box[0]  # a remark
    opening = r"\boldsymbol{" if box["bold"] else "{"
    width = len(box["box"] + box["opening"])
    return opening.ljust(width) + box["formula"] + blanked(box["closing"]) + "}"
