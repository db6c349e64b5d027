"""The functions of an exported program that tabulate a subtraction game with many amounts.

Each value has a bitmap of the heaps that can move to it, and a new heap adds the amounts to one.
"""

from grundy.ir import nodes as ir
from grundy.ir.law_terms import binary
from grundy.ir.plain_rule import PlainRules
from grundy.ir.routines import do, function, routines
from grundy.ir.terms import rebuilt

# Bitmaps pay from so many amounts, if one number in so many is among them.
_MANY_AMOUNTS, _SPARSEST = 64, 512
_LAST_HEAP, _MOST_BITS = 1 << 22, 1 << 29

# It goes a little further than asked, so that rising questions do not each start it anew.
_ROUTINES = """
def allow(amount):
    AMOUNTS[AMOUNT_COUNT] = within(amount, 1, {last_heap} * 2)
    AMOUNT_COUNT += 1
    LARGEST = max(LARGEST, amount)

def subtract({inputs}n):
    if TOO_MANY_VALUES or n < {many_amounts} or n > {last_heap} or stored({inputs}n) != 0:
        return 0
    last = n + n // 32
    AMOUNT_COUNT = 0
    LARGEST = 0
    try:
        list_amounts({inputs}last)
    except ArithmeticError:
        return 0
    if AMOUNT_COUNT >= {many_amounts} and AMOUNT_COUNT * {sparsest} >= LARGEST:
        done = by_bitmaps(last, {most_bits} // last)
        TOO_MANY_VALUES = done <= last
        for heap in range(done):
            store({inputs}heap, MEXES[heap] + 8)
"""

# Both put the values from 0 to `last` in MEXES, or stop at the value `most`, and say how many.
PYTHON_BITMAPS = """def by_bitmaps(last, most):
    flags = bytearray(b"0" * (LARGEST + 1))
    for i in range(AMOUNT_COUNT):
        flags[LARGEST - AMOUNTS[i]] = ord("1")
    amounts, marks, block = int(flags, 2), [0], (1 << 1024) - 1
    for start in range(0, last + 1, 1024):
        near = [mark & block for mark in marks]
        for i in range(min(1024, last + 1 - start)):
            value = 0
            while near[value] >> i & 1:
                value += 1
            if value == most:
                return start + i
            if value == len(marks) - 1:
                marks.append(0)
                near.append(0)
            MEXES[start + i] = value
            marks[value] |= amounts << i
            near[value] = marks[value] & block
        marks = [mark >> 1024 for mark in marks]
        if amounts >> (last + 1 - start):
            amounts &= (1 << (last + 1 - start)) - 1
    return last + 1"""

CPP_BITMAPS = """static num by_bitmaps(num last, num most) {{
    typedef std::vector<unsigned long long> Bitmap;
    std::size_t words = last / 64 + 1, width = LARGEST / 64 + 2;
    std::vector<Bitmap> shifted(64, Bitmap(width)), marks;
    for (int shift = 0; shift < 64; shift++)
        for (num i = 0; i < AMOUNT_COUNT; i++) {{
            std::size_t bit = AMOUNTS[i] + shift;
            shifted[shift][bit / 64] |= 1ULL << bit % 64;
        }}
    for (std::size_t heap = 0, end = last + 1; heap < end; heap++) {{
        std::size_t value = 0, word = heap / 64;
        std::size_t count = words - word < width ? words - word : width;
        while (value < marks.size() && marks[value][word] >> heap % 64 & 1) value++;
        if ((num)value == most) return heap;
        if (value == marks.size()) marks.push_back(Bitmap(words));
        MEXES[heap] = value;
        unsigned long long *to = &marks[value][word], *from = &shifted[heap % 64][0];
        for (std::size_t i = 0; i < count; i++) to[i] |= from[i];
    }}
    return last + 1;
}}"""


def subtraction_functions(plain: PlainRules, rule: ir.Block) -> list[ir.Function]:
    """`subtract` stores the values up to a heap where bitmaps pay, and else stores nothing."""
    # A copy, since the rule may assign to its own parameter.
    heap = ir.Variable(plain.fresh("heap"))

    def change(node: ir.Node) -> ir.Node:
        match node:
            case ir.Yield(ir.Parts((ir.Position((left,)),))):
                return do("allow", binary(heap, "-", left))
            case ir.Yield():
                return do("fail")
        return rebuilt(node, change)

    copy = ir.Assign(heap.name, ir.Variable(*plain.coordinates))
    listing = plain.finished((copy, *rebuilt(ir.Scope("", rule), change).body))
    text = _ROUTINES.format(
        inputs="".join(f"{variable.name}, " for variable in plain.varied.values()),
        many_amounts=_MANY_AMOUNTS,
        sparsest=_SPARSEST,
        last_heap=_LAST_HEAP,
        most_bits=_MOST_BITS,
    )
    return [*routines(text), function("list_amounts", plain.parameters, listing)]
