"""LaTeX's running text as Markdown."""

import re
import unicodedata

_PIECE = re.compile(
    r"(?P<formula>\$(?:[^$\\]|\\.)++\$)"
    r"|\\(?:label|index|[vh]space|includegraphics|bibliography\w*|color|textcolor|pagestyle|author"
    r"|date|setlength|setcounter)\*?(?:\[[^\[\]]*+\])?\{[^{}]*+\}(?P<unseen>)"
    r"|\\(?P<reference>eqref|[cC]?ref|autoref|cite[a-z]*)(?:\[[^\[\]]*+\])*+\{(?P<key>[^{}]*+)\}"
    r"|\\begin\{(?P<environment>[A-Za-z]+)\*?\}(?:\[(?P<title>[^\[\]]*+)\])?|\\end\{[A-Za-z*]+\}"
    r"|\\(?P<accent>[\"'`^~])(?:\{(?P<braced>\w)\}|(?P<letter>\w))"
    r"|\{\\(?P<switch>em|it|bf|tt)\b\s*|\\(?P<command>[A-Za-z]+)(?:\{\}|(?P<group>\{))?"
    r"|\\.|---?|``|''|[{}~*_<`]",
    re.DOTALL,
)
_STYLES = {
    "emph": "*",
    "textit": "*",
    "textsl": "*",
    "em": "*",
    "it": "*",
    "texttt": "`",
    "tt": "`",
}
_STYLES |= dict.fromkeys(("textbf", "bf", "paragraph"), "**")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_WORDS = {
    "item": "\n-",
    "ldots": "…",
    "dots": "…",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "S": "§",
    "ss": "ß",
}
_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘", "~": " ", "*": r"\*", "_": r"\_"}
_SIGNS |= {"<": r"\<", r"\%": "%", r"\&": "&", r"\{": "{", r"\}": "}", r"\\": " ", "\\ ": " "}
_SIGNS |= {sign: sign for sign in (r"\$", r"\_", r"\#")} | {r"\,": " ", "\\\n": " "}
_NAMED = re.compile(r"theorem|lemma|corollary|proposition|definition|example|remark|proof|exercise")


def as_markdown(latex: str) -> str:
    """Common markup is converted; of other commands only the arguments stay.

    >>> as_markdown(r"The \\emph{hat matrix}~$H$, 95\\% of it")
    'The *hat matrix* $H$, 95% of it'
    """
    closers: list[str] = []

    def converted(piece: re.Match[str]) -> str:
        if piece["formula"]:
            return piece[0]
        if piece["reference"]:
            return f"({piece['key']})" if piece["reference"] == "eqref" else piece["key"]
        if piece["environment"] and _NAMED.fullmatch(piece["environment"]):
            title = f" ({as_markdown(piece['title'])})" if piece["title"] else ""
            return f"**{piece['environment'].title()}{title}.** "
        if piece["accent"]:
            letter = piece["braced"] or piece["letter"]
            return unicodedata.normalize("NFC", letter + _ACCENTS[piece["accent"]])
        if piece["command"] == "footnote" and piece["group"]:
            closers.append(")")
            return " ("
        if piece["switch"] or piece["group"] or piece[0] == "{":
            closers.append(_STYLES.get(piece["switch"] or piece["command"], ""))
            return closers[-1]
        if piece[0] == "}":
            return closers.pop() if closers else ""
        if closers[-1:] == ["`"] and not piece["command"]:
            return piece[0].removeprefix("\\")
        return _WORDS.get(piece["command"], "") if piece["command"] else _SIGNS.get(piece[0], "")

    text = _PIECE.sub(converted, " ".join(latex.split())).rstrip(" ") + "".join(reversed(closers))
    return re.sub(r" +(\n?)", lambda spaces: spaces[1] or " ", text)
