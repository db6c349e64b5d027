"""Seeded random rules, as source text, that use most of what can be lifted."""

import random

PRELUDE = """\
from math import ceil, floor, gcd, isqrt
from grundy import WIN, move, split
K, HUGE, NONE = 7, 10**30, []
STEPS, PAIRS, BANS = [4, -1, 2], ((1, 0), (2, 3)), {3, 8, 2**62, 10**25}
TABLE = {8: 1, 0: -4, 5: 10**20, 2: 6}
"""
_NUMBERS = [0, 1, 1, 2, 3, 5, -1, -7, 12, "K", "K"] * 6 + [2**31, 2**62, -(2**63), 2**64, "HUGE"]
_EXPRESSIONS = [
    *["(E + E)", "(E - E)", "(E * E)", "(E if C else E)", "min(E, E)", "max(E, E, E)"] * 3,
    *["(E // (E or 5))", "(E % (E or -5))", "(E // K)", "(E % (K + 2))"] * 2,
    *["(E // E)", "(E << E % 70)", "(E >> E % 70)", "(E) ** (E % 5 - (C))", "(E ^ ~E & E | E)"],
    *["(E and E)", "(E or E)", "(C)", "(-E)", "abs(E)", "gcd(E, E)", "isqrt(abs(E))", "isqrt(E)"],
    *["(E).bit_length()", "(E).bit_count()", "divmod(E, E)[0]", "int(abs(E) ** 0.5)"],
    *["int(E / -7)", "ceil(E / (E or 3))", "floor(E / 2)", "ceil(abs(E) ** 0.5)"],
    *["U[E % 4 - 2]", "U[E]", "U[-1]", "len(U)", "sum(U)", "min(U)", "len(set(U))", "U.count(E)"],
    *["sorted(U)[1]", "sorted(U, reverse=True)[0]", "STEPS[E % 7 - 3]", "len(STEPS)", "TABLE[E]"],
    *["TABLE.get(E, E)", "PAIRS[E % 2][1]", "sum(I)", "max(I)", "H", "H", "H"],
]
_CONDITIONS = [
    *["E < E", "E >= E", "E == E", "E != E", "(C and C)", "(C or C)", "(not C)"] * 2,
    *["E <= E < E", "E in U", "E not in BANS", "E in TABLE", "E in NONE", "E in {1, E}", "E in R"],
    *["U == U", "U < U", "U >= U", "(E, E) in PAIRS", "any(I)", "all(I)", "E in I", "bool(E)"],
]
_TUPLES = ["(E, E)", "(E, E)", "(E, E, E)", "(*U, E)", "U[::-1]", "(U + (E,))[1:]", "PAIRS[1]"]
_RANGES = ["range(E % 5)", "range(E % 4, E % 9)", "range(E % 9, E % 3 - 2, E % 7 - 4)"]
_ITERABLES = ["R", "R", "reversed(R)", "U", "STEPS", "TABLE", "{16, 1, 8}", "G", "G", "L", "L"]


class RuleWriter:
    def __init__(self, seed, coordinates):
        self.chance = random.Random(seed)
        self.parameters = ["n", "m"][:coordinates]
        self.helpers = {"H": [], "G": []}
        self.names = []

    def source(self):
        """A module whose function `game` is the rule, and whose `test` is a predicate."""
        lines = [PRELUDE]
        for place, kind in enumerate(("value", "yield", "list", "value")):
            lines += self.function(name := f"helper{place}", ["p", "q"], kind, 1)
            self.helpers["H" if kind == "value" else "G"].append(name)
        lines += self.function("test", self.parameters, "value", 1)
        return "\n".join([*lines, *self.function("game", self.parameters, "rule", 2), ""])

    def function(self, name, parameters, kind, depth):
        self.kind, self.names = kind, list(parameters)
        body = [f"x = {self.fill('E', 1)}"]
        self.names.append("x")
        body += ["found = []"] * (kind == "list") + self.block(depth, in_loop=False)
        body += [f"return {self.fill('E')}" if kind == "value" else self.give()]
        body += ["return found"] * (kind == "list")
        return [f"def {name}({', '.join(parameters)}):", *indented(body)]

    def fill(self, template, depth=2):
        """Replace each capital that stands alone by something of its kind."""
        pieces = []
        for place, letter in enumerate(template):
            around = template[max(place - 1, 0) : place] + template[place + 1 : place + 2]
            alone = letter in "ECURIHGL" and not any(map(str.isalpha, around))
            pieces.append(self.sample(letter, depth) if alone else letter)
        return "".join(pieces)

    def sample(self, kind, depth):
        pick = self.chance.choice
        if kind == "E" and (depth <= 0 or self.chance.random() < 0.3):
            return f"({pick(pick([self.names, self.names, _NUMBERS]))})"
        if kind in "HG":
            if not self.helpers[kind]:
                return self.sample("E" if kind == "H" else "R", 0)
            return self.fill(pick(self.helpers[kind]) + pick(["(E, E)", "(E, q=E)"]), depth - 1)
        if kind == "L":
            items = self.fill("R", depth - 1)
            self.names.append("c")
            text = self.fill(pick(["E for c in {}", "E for c in {} if C"]), depth - 1)
            self.names.pop()
            return pick(["[%s]", "(%s)"]) % text.replace("{}", items)
        choices = {"E": _EXPRESSIONS, "C": _CONDITIONS, "U": _TUPLES, "R": _RANGES, "I": _ITERABLES}
        template = pick(choices[kind][: 2 if depth < 0 else None])
        if kind == "I" and template.startswith("{") and not self.in_header:
            template = "STEPS"
        self.in_header = False
        return self.fill(template, depth - 1)

    in_header = False

    def give(self):
        if self.kind != "rule":
            return self.fill({"yield": "yield E", "list": "found.append(E)"}[self.kind])
        place = "E % (size or 1)" if len(self.parameters) == 1 else "(E % (size or 1), E % 6)"
        options = ["P", "P", "P", "split(P, P)", "split()", "move(f'a{E}', P)", "P if C else WIN"]
        options += ["split(P, *[P] * (E % 4 - 1))"]
        if len(self.parameters) == 1:
            options += ["range(P, P)", "range(P, size)", "split(*range(P, P, 9))"]
        option = self.chance.choice(options).replace("P", place)
        return f"if size: yield {self.fill(option)}".replace("size", "n")

    def block(self, depth, *, in_loop):
        return [
            line
            for _ in range(self.chance.randint(1, 3))
            for line in self.statement(depth, in_loop=in_loop)
        ]

    def statement(self, depth, *, in_loop):
        chance = self.chance
        kind = chance.choice(["set", "give", "leave", *["if", "for", "while"] * (depth > 0)])
        # The rule's first coordinate is left alone, so that its options come earlier.
        target = chance.choice([name for name in [*self.names, "y"] if name != "n"])
        if kind == "give" and self.kind != "value":
            return [self.give()]
        if kind in ("set", "give"):
            forms = ["{} = E", "{} = E", "x, {} = E, E", "x += E"]
            line = self.fill(chance.choice(forms).format(target))
            self.names += [target] * (target in line.partition("=")[0])
            return [line]
        if kind == "leave":
            stop = {"value": "return E", "list": "return found"}.get(self.kind, "return")
            ways = [stop, stop, "assert C", *["break", "continue"] * 3 * in_loop]
            return [self.fill(f"if C: {chance.choice(ways)}")]
        if kind == "if":
            head = [self.fill("if C:")]
        elif kind == "while":
            head = [f"w{depth} = 0", self.fill(f"while w{depth} < 3 and C:"), f"    w{depth} += 1"]
        else:
            form = chance.choice(
                ["k in I"] * 4 + ["j, k in enumerate(I)", "j, k in zip(U, U)", "j, k in PAIRS"]
            )
            self.in_header = form == "k in I"
            head = [self.fill(f"for {form}:")]
            self.in_header = False
        before = list(self.names)
        self.names += ["k", "k"] * (kind == "for")
        lines = [*head, *indented(self.block(depth - 1, in_loop=in_loop or kind != "if"))]
        if chance.random() < 0.8:  # otherwise a name may be read that has no value
            self.names = before
        if chance.random() < 0.3:
            lines += ["else:", *indented(self.block(depth - 1, in_loop=in_loop))]
        return lines


def indented(lines):
    return [f"    {line}" for line in lines]
