"""The values of the pieces of a sparse graph of any size, remembered by shape.

A piece is a list of vertices. Its shape is the graph that it makes when renumbered breadth first
from its sparsest vertex, so a piece that recurs elsewhere in the graph is valued once. Whole
shapes are stored, so no hit is false.
"""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import shift_down

RUNNING, SHORT_OF_ROOM = -1, -2
# A frame: its piece's place in `pool`, and the vertex and the edge of its next move.
BEGIN, END, VERTEX, EDGE = range(4)
FRAME = 4
DEPTH, STAMP, STEPS = range(3)
# A stored shape starts with its length, in two halves, and its value.
HEAD = 3
USED, STORED = range(2)
# A slot has some bits of the hash, above one more than the shape's offset.
_OFFSET_BITS = 40
_OFFSET = (1 << _OFFSET_BITS) - 1


class Graph(NamedTuple):
    starts: Array  # of each vertex's neighbours in `targets`
    targets: Array
    paths: Array  # the value of a path, by its number of vertices
    takes_edges: int


class Shapes(NamedTuple):
    codes: Array
    slots: Array
    counters: Array


class Stack(NamedTuple):
    frames: Array
    pool: Array
    seen: Array  # beside each frame's vertices, the values of its options so far
    # A vertex is present if its mark is the stamp, or one more once it has been reached.
    marks: Array
    degrees: Array
    numbers: Array
    order: Array
    code: Array
    counters: Array


@helper
def _gather(start: int, graph: Graph, stack: Stack, first: int) -> tuple[int, int, int]:
    """List a vertex's piece in the pool from `first` on.

    Returns its end, its sparsest vertex, and its value if it is a path or a cycle, or else -1.
    """
    starts, targets, paths, takes_edges = graph
    pool, marks, stamp = stack.pool, stack.marks, stack.counters[STAMP]
    pool[first], marks[start] = start, stamp + 1
    place, end, sparsest, branches, ends = first, first + 1, 1 << 62, False, False
    while place < end:
        vertex, degree = pool[place], 0
        for edge in range(starts[vertex], starts[vertex + 1]):
            near = targets[edge]
            if marks[near] == stamp:
                pool[end], marks[near] = near, stamp + 1
                end += 1
            degree += marks[near] > stamp
            branches |= near == vertex
        stack.degrees[vertex], stack.numbers[vertex] = degree, 0
        sparsest = min(sparsest, degree << 32 | vertex)
        branches, ends, place = branches or degree > 2, ends or degree < 2, place + 1
    size = end - first
    value = -1 if branches else paths[size] if ends else int(paths[size - 3 + takes_edges] == 0)
    return end, sparsest & 0xFFFFFFFF, value


@helper
def _encode(root: int, graph: Graph, stack: Stack) -> int:
    """Write the shape of the piece just gathered, and return its length.

    For each vertex in turn it has the numbers of its neighbours up to itself, from 1, and then 0.
    """
    starts, targets = graph.starts, graph.targets
    _, _, _, marks, degrees, numbers, order, code, counters = stack
    order[0], numbers[root] = root, 1
    done, count, length = 0, 1, 0
    while done < count:
        vertex, first_new, first_code = order[done], count, length
        done += 1
        for edge in range(starts[vertex], starts[vertex + 1]):
            near = targets[edge]
            if marks[near] < counters[STAMP]:
                continue
            if not numbers[near]:
                place, count = count, count + 1
                while place > first_new and degrees[order[place - 1]] > degrees[near]:
                    order[place], place = order[place - 1], place - 1
                order[place] = near
            elif numbers[near] <= done:
                place, length = length, length + 1
                while place > first_code and code[place - 1] > numbers[near]:
                    code[place], place = code[place - 1], place - 1
                code[place] = numbers[near]
        for place in range(first_new, count):
            numbers[order[place]] = place + 1
        code[length], length = 0, length + 1
    return length


@helper
def _length(codes: Array, at: int) -> int:
    return int(codes[at] + 65536 * codes[at + 1])


@helper
def _find(shapes: Shapes, code: Array, first: int, length: int) -> tuple[int, int]:
    """The slot that has a shape or would take it, and the shape's tag."""
    codes, slots, mixed = shapes.codes, shapes.slots, length
    for place in range(first, first + length):
        mixed = (mixed + code[place]) * -0x61C8864680B583EB
    mixed = (mixed ^ shift_down(mixed, 29)) * 0x3C79AC492BA7B653
    slot, tag = shift_down(mixed, 24) & len(slots) - 1, mixed << _OFFSET_BITS
    while slots[slot]:
        at = (slots[slot] & _OFFSET) - 1
        if slots[slot] & ~_OFFSET == tag and _length(codes, at) == length:
            differs = False
            for place in range(length):
                differs |= codes[at + HEAD + place] != code[first + place]
            if not differs:
                break
        slot = slot + 1 & len(slots) - 1
    return slot, tag


@helper
def _enter(shapes: Shapes) -> None:
    """Index the shape that is written just after those in use."""
    at = shapes.counters[USED]
    length = _length(shapes.codes, at)
    slot, tag = _find(shapes, shapes.codes, at + HEAD, length)
    shapes.slots[slot] = tag | at + 1
    shapes.counters[USED] += HEAD + length
    shapes.counters[STORED] += 1


@lean_kernel
def index(shapes: Shapes, end: int, most: int) -> bool:
    """Index the whole shapes before `end`. False if it stops since `most` are stored."""
    codes, counters = shapes.codes, shapes.counters
    while counters[USED] + HEAD <= end:
        if counters[USED] + HEAD + _length(codes, counters[USED]) > end:
            break
        if counters[STORED] >= most:
            return False
        _enter(shapes)
    return True


@helper
def _make_move(frame: Array, graph: Graph, stack: Stack) -> bool:
    """Unmark the vertices that the frame's next move takes, if it has a move left."""
    starts, targets, marks = graph.starts, graph.targets, stack.marks
    while frame[VERTEX] < frame[END]:
        vertex = stack.pool[frame[VERTEX]]
        if not graph.takes_edges:
            for edge in range(starts[vertex], starts[vertex + 1]):
                marks[targets[edge]] = 0
            marks[vertex] = 0
            return True
        for edge in range(starts[vertex] + frame[EDGE], starts[vertex + 1]):
            if targets[edge] >= vertex and marks[targets[edge]] == stack.counters[STAMP]:
                frame[EDGE] = edge - starts[vertex]
                marks[vertex] = marks[targets[edge]] = 0
                return True
        frame[VERTEX], frame[EDGE] = frame[VERTEX] + 1, 0
    return False


@helper
def _finish(frame: Array, graph: Graph, shapes: Shapes, stack: Stack) -> None:
    """Store the mex of the frame's options under its shape."""
    value, codes, at = 0, shapes.codes, shapes.counters[USED]
    while stack.seen[frame[BEGIN] + value]:
        value += 1
    _, root, _ = _gather(stack.pool[frame[BEGIN]], graph, stack, frame[END] + 1)
    length = _encode(root, graph, stack)
    codes[at], codes[at + 1], codes[at + 2] = length & 65535, length >> 16, value
    for place in range(length):
        codes[at + HEAD + place] = stack.code[place]
    _enter(shapes)


@lean_kernel
def search(graph: Graph, shapes: Shapes, stack: Stack, last_step: int) -> int:
    """The value of the vertices of frame 0, RUNNING after `last_step`, or SHORT_OF_ROOM.

    A move that leaves an unknown piece is made again once that piece is stored.
    """
    frames, pool, seen, marks, _, _, _, code, counters = stack
    while counters[STEPS] < last_step:
        depth = counters[DEPTH]
        frame = frames[depth]
        begin, end = frame[BEGIN], frame[END]
        if (
            2 * end - begin + 2 > len(pool)
            or shapes.counters[USED] + HEAD + len(code) > len(shapes.codes)
            or 2 * shapes.counters[STORED] >= len(shapes.slots)
        ):
            return SHORT_OF_ROOM
        counters[STAMP] += 2
        counters[STEPS] += end - begin + 4
        for place in range(begin, end):
            marks[pool[place]] = counters[STAMP]
        if depth and not _make_move(frame, graph, stack):
            _finish(frame, graph, shapes, stack)
            counters[DEPTH] -= 1
            continue
        total = 0
        for place in range(begin, end):
            if marks[pool[place]] != counters[STAMP]:
                continue
            stop, root, value = _gather(pool[place], graph, stack, end + 1)
            if value < 0:
                slot, _ = _find(shapes, code, 0, _encode(root, graph, stack))
                if not shapes.slots[slot]:
                    inner = frames[depth + 1]
                    inner[BEGIN], inner[END], inner[VERTEX], inner[EDGE] = end + 1, stop, end + 1, 0
                    for option in range(end + 1, stop + 1):
                        seen[option] = 0
                    counters[DEPTH] += 1
                    break
                value = shapes.codes[(shapes.slots[slot] & _OFFSET) + 1]
            total ^= value
        if counters[DEPTH] > depth:
            continue
        if not depth:
            return total
        # A value is at most the length of the longest play, so it lies within the frame.
        seen[begin + total] = 1
        frame[EDGE if graph.takes_edges else VERTEX] += 1
    return RUNNING
