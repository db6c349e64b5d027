"""Each cookbook problem at the limits that its judge states."""

import random
from importlib import import_module

import numpy as np

from benchmarks.heaps import warm_up
from benchmarks.timing import header, row, timed

_chance = random.Random(0)


def _numbers(count, most, least=1):
    return [_chance.randint(least, most) for _ in range(count)]


def _pairs(count, most):
    return [_numbers(2, most) for _ in range(count)]


def _distinct(count, most):
    return sorted(_chance.sample(range(1, most + 1), count))


def _tree(size):
    return [(_chance.randrange(1, vertex), vertex) for vertex in range(2, size + 1)]


def largest_inputs():
    return {
        "hdu_1846": (1000, 999),
        "hdu_1847": (1000,),
        "hdu_1848": ([1000, 999, 998],),
        "hdu_1849": (_numbers(1000, 1000),),
        "hdu_1850": (_numbers(100, 10**6),),
        "hdu_2176": (_numbers(200_000, 10**9),),
        "hdu_1536": (_distinct(100, 10**4), _numbers(100 * 100, 10**4)),
        "hdu_1524": ([list(range(v + 1, 1000, 3)) for v in range(1000)], _numbers(10, 999)),
        "hdu_1517": (4294967294,),
        "hdu_1527": (10**9, 10**9 - 1),
        "hdu_2177": (10**6 - 1, 10**6),
        "hdu_1525": (1836311903, 1134903170),
        "hdu_1404": ("999999",),
        "hdu_1729": ([(s, _chance.randint(1, 30)) for s in _numbers(50, 10**6, 9 * 10**5)],),
        "hdu_1730": (100, [_distinct(2, 100) for _ in range(1000)]),
        "hdu_1760": (["0" * 8] * 5 + ["1" * 8],),
        "hdu_1564": (10_000,),
        "hdu_1907": (_numbers(47, 4747),),
        "hdu_2509": (_numbers(100, 1000),),
        "hdu_2897": (65536, 300, 65000),
        "hdu_2147": (2000, 2000),
        "hdu_2149": (1099, 1099),
        "hdu_2188": (10_000, 9999),
        "hdu_2516": (2**31 - 1,),
        "hdu_2486": (10**8, 10**5),
        "hdu_2999": (_distinct(100, 1000), 1000),
        "hdu_3032": (_numbers(10**6, 2**31 - 1),),
        "hdu_3094": (_tree(10**5),),
        "hdu_3389": (_numbers(10_000, 100),),
        "hdu_3404": (_pairs(1000, 10_000),),
        "hdu_3537": (_numbers(100, 10**8),),
        "hdu_3595": (_pairs(1000, 1000),),
        "hdu_3951": (10**9, 10),
        "hdu_3980": (1000, 3),
        "hdu_4315": (500, _distinct(1000, 10**5)),
        "hdu_5724": ([_distinct(_chance.randint(1, 20), 20) for _ in range(100 * 1000)],),
        "la_5059": (_numbers(100, 2 * 10**18),),
        "uva_10561": ("." * 200,),
        "uva_12293": (10**9,),
        "uva_1378": (_numbers(23, 10_000),),
        "uva_11927": (
            [[a - 1, b - 1] for a, b in (_distinct(2, 1000) for _ in range(10_000))],
            _numbers(1000, 1000),
        ),
        "uva_11249": (20, 10**5, 10**5 - 7),
        "book_ferguson": (10**18, 10**18),
        "book_chomp": (10, 10),
        "book_divisor_game": (22,),
        "cses_1729": (10**6, _distinct(100, 10**6)),
        "cses_1098": (_numbers(200_000, 10**9),),
        "cses_1099": (_numbers(200_000, 10**9),),
        "cses_2207": (10**6,),
        "cses_2208": ([2 * heap for heap in _numbers(200_000, 5 * 10**8)],),
        "poj_2311": (200, 200),
        "poj_1704": (_distinct(1000, 10**4),),
        "poj_3710": ([_tree(99) + _pairs(400, 99) for _ in range(99)],),
        "poj_3537": (2000,),
        "poj_1740": (_numbers(10, 100),),
        "poj_2975": (_numbers(1000, 10**9),),
        "arc091_f": (
            list(zip(_numbers(200, 10**9, 9 * 10**8), _numbers(200, 40_000, 10_000), strict=True)),
        ),
        "cf_1312_f": (1, 3, 4, _numbers(300_000, 10**18)),
        "cf_603_c": (10**9, _numbers(10**5, 10**9)),
        "cf_15_c": (_pairs(10**5, 10**16),),
        "cf_36_d": (12_345_678, _pairs(20, 10**9)),
        "cf_255_e": (_numbers(77_777, 777_777_777_777),),
        "cf_273_e": (1000, 10**9),
        "abc212_h": (200_000, range(1, 2**16)),
        "luogu_5363": (150_000, 50),
        # Near Project Euler's limits, but not at them.
        "pe_306": (10**6 + 1000,),
        "pe_310": (10**5 + 1000,),
        "pe_400": (1000,),
        "pe_459": (200_000,),
        "pe_488": (10**15,),
        "pe_509": (10**15,),
        "library_checker_nim_product_64": tuple(
            np.random.default_rng(0).integers(0, 2**64, (2, 10**6), np.uint64)
        ),
    }


def main():
    warm_up()
    import_module("examples.hdu_1760").solve(["000000"] * 5)
    times = {}
    for name, arguments in largest_inputs().items():
        solve = import_module(f"examples.{name}").solve
        times[name] = timed(lambda solve=solve, arguments=arguments: solve(*arguments))()[0]
    header("problem", "seconds")
    slowest = sorted(times, key=times.get, reverse=True)
    for name in slowest[:6]:
        row(name, times[name])
    row(f"each of the other {len(slowest) - 6}, at most", times[slowest[6]])
