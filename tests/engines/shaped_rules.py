"""Seeded random rules, as source text, whose loops have shapes or narrowly miss having them."""

import random
import re

PRELUDE = "from math import gcd, isqrt\nfrom grundy import WIN, move, split\nK, HUGE = 3, 2**62\n"

# A capital word stands for one of its choices. In a loop, `n` is any coordinate and `m` another.
_WORDS = {
    "SMALL": ["0", "1", "1", "2", "3", "K"],
    "STEP": ["1", "1", "2", "3", "K"],
    "SOME": ["n", "n", "n // 2", "n - SMALL", "isqrt(n)", "min(n, 57)", "min(n, m)",
             "n * 7 % (n + 1)"],
    "TEST": ["True"] * 4 + ["k % 2", "k % 3 == 1", "(n - k) % 3 != 1", "k != m", "k != n // 3",
                            "k < 4 or k > 9", "k * k >= n", "k ** 3 <= 40 * n", "gcd(k, 6) == 1",
                            "abs(k - 9) > 2", "k & 1 == 0", "n % 2", "3 * k != n"],
    "WHEN": ["True"] * 4 + ["n % 2", "n > 20", "n != m", "n % 3 == 0"],
    "FAULT": ["pass"] * 9 + ["assert k != 23 or n != 25", "if HUGE * k * k < 0: continue",
                             "z = 1 // (n + k - 45)",
                             "if k == 11 and n == 14: yield WIN"],
    "POWER": ["j * j", "j ** 2 + i * i", "j * (j + 1) // 2", "j ** 3 + SMALL", "-j * j + 9"],
    "RELATION": ["==", "==", "==", "<="],
    "EXCEPT": ["i + j > 0", "i or j", "i + j != 0", "(i, j) != (0, 0)", "i + 2 * j >= 1",
               "i + j > 1", "i > j"],
}  # fmt: skip
# `AT(x)` is the position with x for n, and `AT(x; y)` has y for m too.
_LOOPS = [
    "for k in range(1, SOME + 1):\n FAULT\n if TEST: yield AT(n - k)",
    "for k in range(SMALL, SOME):\n FAULT\n if TEST: yield move(f'to {k}', AT(k))",
    "for k in range(SOME - 1, SMALL - 1, -STEP):\n if TEST: yield AT(k)",
    "for k in range(1, n // 2 + 1):\n if TEST: yield AT(n - 2 * k)",
    "k = 1\nwhile k * STEP <= SOME:\n FAULT\n yield AT(n - k)\n k += STEP",
    "k = 0\nwhile k * k < n:\n if TEST: yield AT(k)\n k += 1",
    "for k in range(1, n + 1):\n if k > SOME: break\n if not TEST: continue\n yield AT(n - k)",
    "for k in range(1, n + 1):\n yield AT(max(n - k - SMALL, SMALL if n > 4 else 0))",
    "for k in range(1, n + 1 + (n == 21)):\n yield AT(n - k)",
    "for k in range(1, SOME + 1):\n if n % k == 0 and TEST: yield AT(n - k)",
    "for k in range(2, n + SMALL):\n if (n + SMALL) % k == 0 and n: yield AT(n // k)",
    "for k in range(SMALL - 1, n):\n if k and n % k == 0: yield AT(abs(k) % max(n, 1))",
    "for k in range(n):\n if n % (n - k) == 0: yield AT(k)",
    "for k in range(2, SOME + 1):\n if n // k != SMALL: yield AT(n // k)",
    "for k in range(2, n + 1):\n yield split(*[AT(n // k)] * (k - SMALL))",
    "for k in range(2, SOME + 1):\n yield split(*[AT(n // k)] * (k - n % k),"
    " *[AT(n // k + (n > 2))] * (n % k))",
    "for k in range(2, n + 1):\n if n % k == 0: yield split(*[AT(n // k)] * k)",
    "for k in range(1, n - SMALL):\n yield split(AT(k), AT(max(0, n - SMALL - k)))",
    "for k in range(1, n - 1):\n yield split(AT(k), AT(n - 1 - k))",
    "for k in range(2, n):\n yield split(AT(k), AT(n - k))",
    "for k in range(1, n):\n if 2 * k != n and TEST: yield split(AT(k), AT(n - k), AT(n // 9))",
    "for i in range(min(n, 45)):\n for j in range(min(n, 50)):\n"
    "  if STEP * i + STEP * j RELATION n - SMALL: yield split(AT(i), AT(j))",
    "for i in range(SMALL, min(n, 45)):\n for j in range(min(n, 50)):\n"
    "  if i * j == n: yield AT(j)",
    "for i in range(min(n, 45)):\n for j in range(min(n, 50)):\n  if i + POWER == n: yield AT(j)",
]  # fmt: skip
_PLANE_LOOPS = [
    "for k in range(1, min(SOME, m) + 1):\n FAULT\n if TEST: yield AT(n - k; m - k)",
    "for k in range(1, max(n, m) + 1):\n for s in (1, 2):\n"
    "  if n >= k and m >= s * k: yield AT(n - k; m - s * k)",
    "for k in range(1, n + 1):\n if m + k < 19: yield AT(n - k; m + k)",
    "for k in range(n):\n yield AT(k; min(m, k))",
    "for k in range(m + 1):\n if n: yield AT(n - 1; k)",
    "for k in range(m):\n if n: yield AT(m % n; k)",
    "for i in range(n + 1):\n for j in range(m + 1):\n  if EXCEPT: yield AT(n - i; m - j)",
    "for i in range(SMALL, SOME):\n for j in range(SMALL, m + 1):\n  yield AT(i; j)",
    "for i in range(n + 1):\n for j in range(m + 1):\n  if i + j < n + m: yield AT(i; j)",
    "for i in range(n + 1):\n for j in range(m + 1):\n"
    "  if (i, j) != (n, m) and (i == n or n - i == m - j): yield AT(i; j)",
]  # fmt: skip
_OTHERS = [
    "if n > SMALL + 3: yield AT(n - SMALL - 1)",
    "if n == 9 and m % 4 == 1: yield WIN",
    "x = n\nwhile x > 1:\n x = x // 2 if x % 3 else x // 3\n yield AT(x)",
    "k = 0\nfor k in range(n // 2):\n yield AT(k)\nif k < n: yield AT(k)",
]


def shaped_rule(seed, coordinates, *, plain=False):
    """A module with the rule `game`. A `plain` one neither splits nor wins at once."""
    chance, names = random.Random(seed), "abc"[:coordinates]

    def filled(template):
        while word := re.search("|".join(rf"\b{word}\b" for word in _WORDS), template):
            choices = [c for c in _WORDS[word[0]] if not (plain and "WIN" in c)]
            template = template[: word.start()] + chance.choice(choices) + template[word.end() :]
        n, m = chance.sample(names, 2) if coordinates > 1 else "aa"
        while (start := template.rfind("AT(")) >= 0:
            end = next(
                i + 1
                for i in range(start + 2, len(template))
                if template.count("(", start, i + 1) == template.count(")", start, i + 1)
            )
            new = dict(zip((n, m), template[start + 3 : end - 1].split(";"), strict=False))
            place = ", ".join(new.get(name, name) for name in names)
            template = f"{template[:start]}({place}){template[end:]}"
        return re.sub(r"\bm\b", m, re.sub(r"\bn\b", n, template))

    def some(templates):
        return chance.choice([t for t in templates if not (plain and re.search("split|WIN", t))])

    loops = _LOOPS + _PLANE_LOOPS * 3 * (coordinates > 1)
    pieces = [some(loops) for _ in range(chance.randint(1, 3))] + [some(_OTHERS)] * (seed % 3 == 0)
    chance.shuffle(pieces)
    blocks = (filled("if WHEN:\n " + piece.replace("\n", "\n ")) for piece in pieces)
    body = "\n".join(blocks).replace("\n", "\n ")
    return f"{PRELUDE}def game({', '.join(names)}):\n {body}\n"
