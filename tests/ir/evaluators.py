"""One rule's options by CPython, the interpreter and compiled code, in a form that compares."""

import linecache
from array import array
from itertools import count, product
from math import prod

from grundy.core.cells import UNKNOWN, WINS_AT_ONCE
from grundy.core.options import expand
from grundy.engines.rules.kernel import Stop
from grundy.ir.interpreter import Escaped, Failed

RAISES, UNKNOWABLE = "raises", "unknowable"
FUEL = 10**6


def module_of(text):
    name = f"<rules {hash(text)}>"
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), namespace := {})
    return namespace


def moves(options):
    return {"WIN" if step.wins else tuple(sorted(step.parts)) for step in expand(options)}


def by_python(function, position, **keywords):
    try:
        options = function(*position, **keywords)
        return moves([options] if type(options) is range else options)
    except (ArithmeticError, ValueError, LookupError, NameError, AssertionError):
        return RAISES


def by_interpreter(interpreter, position):
    try:
        return moves(interpreter.options(position, FUEL))
    except Failed:
        return RAISES
    except Escaped:
        return UNKNOWABLE


def by_lister(lister, position):
    listing = lister(position, FUEL, 10_000)
    if listing.stop != Stop.DONE:
        return UNKNOWABLE
    found = [[] for _ in range(listing.options)]
    for owner, copies, part in zip(listing.owners, listing.counts, listing.parts, strict=True):
        found[owner] += [tuple(part.tolist()) if len(part) > 1 else int(part[0])] * copies
    wins = {"WIN"} if listing.wins else set()
    return {tuple(sorted(parts)) for parts in found} | moves(listing.ranges) | wins


def cell_from(options, known, ended):
    """The cell of a position with these options, or None if `known` does not settle it."""
    if options == RAISES or (ended and any(len(parts) != 1 for parts in options)):
        return None
    if "WIN" in options:
        return WINS_AT_ONCE
    values = set()
    for parts in options:
        if not all(part in known for part in parts):
            return None
        total = 0
        for part in parts:
            total ^= known[part]
        values |= set() if WINS_AT_ONCE in map(known.get, parts) else {total}
    return next(value for value in count() if value not in values) if options else ended


def check_table(kernel, function, shape, ended=0, **keywords):
    """Hold each cell that the kernel fills to the mex in Python. Gives how many it filled."""
    cells = array("i", [UNKNOWN]) * prod(shape)
    kernel.reset(2 * len(cells))
    known, filled = {}, 0
    for index, position in enumerate(product(*map(range, shape))):
        options = by_python(function, position, **keywords)
        expected = cell_from(options, known, ended)
        stop, _, _ = kernel.fill(memoryview(cells), shape, index, index + 1, FUEL)
        if stop == Stop.DONE:
            # A WIN ends the listing, so a later mistake at that position goes unseen.
            assert cells[index] == expected or (options, cells[index]) == (RAISES, WINS_AT_ONCE)
            filled += 1
        else:
            cells[index] = index % 3 if expected is None else expected
        known[position if len(shape) > 1 else index] = cells[index]
    return filled
