"""Rules whose positions are searched, as their users would write them."""

import grundy


@grundy.rule
def chain(free):
    """Codeforces 317D: take a free exponent, with its multiples. Bit e stands for exponent e."""
    for e in range(1, free.bit_length()):
        if free >> e & 1:
            after = free
            for multiple in range(e, free.bit_length(), e):
                after &= ~(1 << multiple)
            yield after


@grundy.rule
def erase_divisors(left):
    """MathOverflow 93382: erase a number with its divisors."""
    for k in sorted(left):
        yield grundy.move(f"erase {k}", frozenset(d for d in left if k % d))


@grundy.rule
def flips(row: str):
    """Turn two neighbouring pluses into minuses, with no thought of splitting the row."""
    for i in range(len(row) - 1):
        if row[i : i + 2] == "++":
            yield row[:i] + "--" + row[i + 2 :]


@grundy.rule
def chomp(rows):
    """The lengths of the rows. The corner may not be taken."""
    for i, length in enumerate(rows):
        for j in range(i == 0, length):
            yield rows[:i] + tuple(min(row, j) for row in rows[i:] if j)


@grundy.rule
def cram(free, *, height, width):
    """Place a domino. A bit stands for each free cell."""
    for cell in range(height * width):
        if free >> cell & 1:
            if cell % width < width - 1 and free >> cell + 1 & 1:
                yield free ^ 3 << cell
            if free >> cell + width & 1:
                yield free ^ 1 << cell ^ 1 << cell + width


@grundy.rule
def multiples(position):
    """Juniper Green: go on to an unused divisor or multiple of the last number."""
    last, unused = position
    for number in sorted(unused):
        if last % number == 0 or number % last == 0:
            yield number, unused - {number}


@grundy.rule
def cuts(word: str):
    """Cut out a letter that differs from the first. The two ends go on apart."""
    for i, letter in enumerate(word):
        if letter != word[0]:
            yield grundy.split(word[:i], word[i + 1 :])
