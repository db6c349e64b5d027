"""A long ascending list as a bitmap in text, so that a program stays within a judge's limit."""

import string
from collections.abc import Sequence
from itertools import pairwise

_LEAST_ITEMS, _LINE = 2000, 96
# Each stands for six bits, the lowest first.
_DIGITS = string.digits + string.ascii_letters + "+-"

PYTHON_UNPACK = f"""def unpack(text):
    digits = ["{_DIGITS}".index(c) for c in text]
    return [i for i in range(6 * len(text)) if digits[i // 6] >> i % 6 & 1]

"""

CPP_UNPACK = f"""static const long long *unpack(const char *text, int count) {{
    const char *digits = "{_DIGITS}";
    long long *items = new long long[count];
    for (long long i = 0, found = 0; found < count; i++)
        if ((__builtin_strchr(digits, text[i / 6]) - digits) >> i % 6 & 1) items[found++] = i;
    return items;
}}
"""


def packed(items: Sequence[int]) -> str | None:
    """String literals for `unpack`, where they are much shorter than the numbers."""
    if len(items) < _LEAST_ITEMS or items[0] < 0 or any(a >= b for a, b in pairwise(items)):
        return None
    if (length := items[-1] // 6 + 1) > 3 * len(items):
        return None
    digits = [0] * length
    for item in items:
        digits[item // 6] |= 1 << item % 6
    text = "".join(_DIGITS[digit] for digit in digits)
    return "".join(f'\n    "{text[start : start + _LINE]}"' for start in range(0, length, _LINE))
