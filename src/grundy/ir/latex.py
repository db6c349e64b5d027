"""The statement of a law in LaTeX. It sets the law's words, so the two always say the same."""

import re
from collections.abc import Mapping, Sequence

from grundy.ir.law_terms import Definition
from grundy.ir.words import to_words

_SYMBOLS = {
    "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "≡": r"\equiv", "·": r"\cdot", "∞": r"\infty",
    "⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "∈": r"\in",
    "φ": r"\varphi", "Ω": r"\Omega", "ω": r"\omega", "²": "^{2}", "..": r"\ldots", "~": r"\sim",
    "<<": r"\ll", ">>": r"\gg", "XOR": r"\oplus", "mod": r"\;\mathrm{mod}\;",
    "min": r"\min", "max": r"\max", "gcd": r"\gcd", "P": r"\mathcal{P}", "N": r"\mathcal{N}",
    "D": r"\mathcal{D}", "{": r"\{", "}": r"\}", "$": r"\$", "%": r"\%", "#": r"\#", "_": r"\_",
    "&": r"\&", "\\": r"\backslash", "^": r"\wedge", "√": r"\surd",
}  # fmt: skip
_TOKEN = re.compile(r"\d+|[A-Za-z]\w*|[^\W\d_φΩω²]+|\.\.|<<|>>|.", re.DOTALL)
_STAND_IN = "name{}x"


def to_latex(statement: Definition, outcomes: bool, names: Sequence[str]) -> str:
    """The law between dollar signs, with a line for each of its cases."""
    # A name may look like a word or a symbol, so another stands in for it.
    stand_ins = [
        n if re.fullmatch("[a-z]", n) else _STAND_IN.format(i) for i, n in enumerate(names)
    ]
    shown = dict(zip(stand_ins, map(_name, names), strict=True))
    lines, depth = [list[str]()], 0
    for token in _TOKEN.findall(to_words(statement, outcomes, stand_ins)):
        depth += (token == "(") - (token == ")")
        lines[-1].append(token)
        if lines[-1][-2:] == [";", " "] and not depth:
            lines[-1:] = lines[-1][:-1], []
    rows = [_typeset(line, shown) for line in lines]
    if len(rows) == 1:
        return f"${rows[0]}$"
    return r"$\begin{array}{l} " + r" \\ ".join(rows) + r" \end{array}$"


def _name(name: str) -> str:
    if re.fullmatch("[A-Za-z]", name):
        return name
    return "".join(
        rf"\text{{{part}}}" if part[0].isalnum() else _character(part)
        for part in re.findall(r"[^\W_]+|.", name, re.DOTALL)
    )


def _character(token: str) -> str:
    if token in _SYMBOLS:
        return f"{_SYMBOLS[token]} "
    if token.isspace():
        return r"\ "
    return token if token in "+-*/=<>()[]|,;:." else rf"\text{{{token}}}"


def _is_word(token: str, shown: Mapping[str, str]) -> bool:
    return len(token) > 1 and token.isalpha() and token not in _SYMBOLS and token not in shown


def _typeset(tokens: Sequence[str], shown: Mapping[str, str]) -> str:
    parts, place = [], 0
    prose = [_is_word(token, shown) for token in tokens]
    for at, token in enumerate(tokens[:-2]):
        prose[at] |= token == "a" and tokens[at + 2] in ("multiple", "power", "square", "table")
    while place < len(tokens):
        token, end = tokens[place], place + 1
        if token in ("^", "√") and end < len(tokens):
            end = _atom_end(tokens, end)
            inner = tokens[place + 1 : end]
            inner = inner[1:-1] if inner[0] == "(" else inner
            parts.append(("^{" if token == "^" else r"\sqrt{") + _typeset(inner, shown) + "}")
        elif prose[place] or (token == " " and any(prose[max(place - 1, 0) : end + 1])):
            parts.append(rf"\text{{{token}}}")
        elif token == " ":
            parts.append(r"\ " if tokens[place - 1] in ",;:" else " ")
        elif token in shown:
            parts.append(shown[token])
        elif token.isdecimal():
            parts.append(token)
        else:
            parts.append(_character(token) if token in _SYMBOLS else _name(token))
        place = end
    return re.sub(r"\\text\{[^{}]*\}(\\text\{[^{}]*\})+", _joined, "".join(parts)).strip()


def _joined(texts: re.Match[str]) -> str:
    return texts[0].replace(r"}\text{", "")


def _atom_end(tokens: Sequence[str], start: int) -> int:
    """Where the number, name, call or bracket that begins at `start` ends."""
    depth = 0
    for end in range(start + 1, len(tokens)):
        depth += (tokens[end - 1] in "(⌊") - (tokens[end - 1] in ")⌋")
        bars = tokens[start] == "|" and tokens[start:end].count("|") < 2
        if not depth and not bars and tokens[end] != "(":
            return end
    return len(tokens)
