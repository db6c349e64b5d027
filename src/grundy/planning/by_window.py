"""A strategy for one heap that may be lowered to anything from some bound, which jumps about.

A table slides a window over the options, and pays for each heap that its ends pass. Here the value
is the least one that was last seen below the bound, which a tree finds however far that has moved.
"""

from itertools import islice, pairwise

from grundy.core.convention import NORMAL
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import unlabel
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.planning.kept import kept
from grundy.planning.queries import NOT_FOR_THIS, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.workspace import Workspace

_HEAP_WORK, _HEAP_BYTES = 8000, 150
_SAMPLED = 32
# A compiled table does better unless the bound moves this far from one heap to the next.
_LONG_JUMP = 1000


class _LastSeen:
    """The last heap that had each value, in the leaves of a tree of minima."""

    def __init__(self) -> None:
        self.leaves, self.tree, self.heaps = 1, [-1, -1], 0

    def add(self, bound: int) -> int:
        """The value of the next heap, which may be lowered to `bound` or more."""
        if self.tree[1] >= bound:
            self.widen()
        tree, node, leaves = self.tree, 1, self.leaves
        while node < leaves:
            node = 2 * node + (tree[2 * node] >= bound)
        value, tree[node] = node - leaves, self.heaps
        while node > 1 and tree[node >> 1] != (least := min(tree[node], tree[node ^ 1])):
            node >>= 1
            tree[node] = least
        self.heaps += 1
        return value

    def widen(self) -> None:
        tree = [-1] * (2 * self.leaves) + self.tree[self.leaves :] + [-1] * self.leaves
        self.tree, self.leaves = tree, 2 * self.leaves
        for node in reversed(range(1, self.leaves)):
            tree[node] = min(tree[2 * node], tree[2 * node + 1])


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    game, top, layout = space.game, query.position, space.game.space
    plain = not (layout.canonical or layout.valid or layout.first) and space.convention == NORMAL
    if not plain or type(top) is not int or top < _LONG_JUMP or space.request.upto is not None:
        return NOT_FOR_THIS
    if top * _HEAP_WORK > turn.whole.left or top * _HEAP_BYTES > space.budget.memory_limit // 2:
        return NOT_FOR_THIS
    try:
        bounds = [_bound(game, top - back, patient=True) for back in range(_SAMPLED)]
        if sum(abs(a - b) for a, b in pairwise(bounds)) < _LONG_JUMP * _SAMPLED:
            return NOT_FOR_THIS
        seen, search = kept(space, _LastSeen, _LastSeen), space.search
        for heap in range(seen.heaps, top + 1):
            if not heap % 256:
                space.budget.check()
                turn.whole.spend(256 * _HEAP_WORK)
                if turn.whole.left <= 0:
                    return GaveUp("valuing the heaps in order did not finish")
            search.memo[heap] = seen.add(_bound(game, heap, patient=False))
    except (BadInput, Infeasible):
        return NOT_FOR_THIS
    search.allow(turn.whole)
    return Valued(search, search.evidence)


def _bound(game: Ruleset, heap: int, patient: bool) -> int:
    """The least option, or the heap if it has none. Raises Infeasible for another kind of rule."""
    options = patient_options(game, heap, _SAMPLED) if patient else game.options(heap)
    match [unlabel(option)[1] for option in islice(options, 2)]:
        case []:
            return heap
        case [range() as span] if not span:
            return heap
        case [range() as span] if span.start >= 0 and span == range(span.start, heap):
            return span.start
    raise Infeasible("the options are not one range that ends below the heap")
