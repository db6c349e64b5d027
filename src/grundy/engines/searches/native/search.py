"""Drive the compiled search a bounded piece at a time, and give it memory as it grows."""

import ctypes
import mmap
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import UNKNOWN
from grundy.core.compiling import compiling
from grundy.core.errors import Infeasible
from grundy.core.integers import brief
from grundy.core.notes import note
from grundy.core.options import State
from grundy.engines.searches.native import table as at
from grundy.engines.searches.native import traversals
from grundy.engines.searches.native.code import compile_rule, compile_traversal
from grundy.engines.searches.native.keys import Keys
from grundy.engines.searches.native.traversals import ASKED, END, EXACT, HEADER
from grundy.ir.objects import runtime
from grundy.ir.objects.expansion import PIECE, SIZE_BITS, Expansion

_FIRST_WORDS, _MOST_SCRATCH = 1 << 12, 1 << 22
# A small table grows by two bits at a time.
_SMALL_TABLE = 1 << 22
_STACK_MARGIN = 4 * HEADER
_QUESTION_WORK, _ESCAPE_WORK = 3000, 20_000
# It retires once it has escaped this often, and for a good part of its positions.
_MANY_ESCAPES, _POSITIONS_AN_ESCAPE = 200, 8


class Block:
    """Zeroed words that cost nothing until they are used, and go back to the system when freed."""

    def __init__(self, size: int) -> None:
        private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        try:
            self.size, self.pages = size, mmap.mmap(-1, 8 * size, **private)
        except OSError:
            raise MemoryError from None
        with suppress(AttributeError, OSError):
            self.pages.madvise(mmap.MADV_HUGEPAGE)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.pages))
        self.words = memoryview(self.pages).cast("q")


class NativeSearch:
    """Knows of the positions from which it can follow all play exactly, with no cycle.

    A `pruned` search only tests values. `ended` is the value of a position with no move.
    """

    def __init__(
        self,
        expansion: Expansion,
        keys: Keys,
        translate: Callable[[State], State],
        budget: Budget,
        ended: int,
        *,
        pruned: bool,
    ) -> None:
        self.keys, self.translate, self.budget, self.pruned = keys, translate, budget, pruned
        # Whether to retire at half of the memory limit, and leave the rest to other methods.
        self.is_frugal = False
        self.beside = 0  # the bytes that other searches hold
        self.reorders, self.escapes = expansion.reorders, 0
        self.retired = self.crowded = self.made_way = False
        with compiling():
            self.rule = compile_rule(expansion.lifted)
            self.traversal = compile_traversal(
                traversals.questions if pruned else traversals.values,
                longs=keys.longs, text=keys.form.kind == "text", splits=expansion.splits,
            )  # fmt: skip
        self.scratch = len(expansion.pool)
        records = self.scratch + max(_FIRST_WORDS, min(_MOST_SCRATCH, budget.memory_limit // 128))
        self.table, self.stack = Block(_FIRST_WORDS), Block(_FIRST_WORDS)
        self.items = Block(records + _FIRST_WORDS)
        self.items.words[: self.scratch] = array("q", expansion.pool)
        self.state = state = array("q", [0]) * at.STATE_SIZE
        state[at.RULE], state[at.BINDINGS] = self.rule.addresses
        state[at.SCRATCH], state[runtime.TOP_LIMIT], state[at.RECORDS] = (
            self.scratch,
            records,
            records,
        )
        state[at.BITS], state[at.ENDED], state[at.WEIGHT] = keys.bits, ended, keys.weighing
        state[at.CODES : at.ALPHABET] = array("q", [-1]) * at.LETTERS
        for code, letter in enumerate(map(ord, keys.alphabet)):
            state[at.CODES + letter], state[at.ALPHABET + code] = code, letter
        state[at.FREE_SLOTS] = self.table.size // 4
        self.tell_sizes()
        # The question whose frames are on the stack.
        self.unfinished: tuple[State, int] | None = None

    @property
    def depth(self) -> int:
        return self.state[at.DEPTH]

    @property
    def positions(self) -> int:
        """How many it has listed the options of."""
        return self.state[at.LISTED]

    @property
    def options(self) -> int:
        """How many it has listed, with each part of a split as one more."""
        return self.state[at.OPTIONS]

    @property
    def splits_seen(self) -> bool:
        return bool(self.state[at.SPLITS_SEEN])

    @property
    def memory(self) -> int:
        return 8 * (self.table.size + self.stack.size + self.items.size)

    @property
    def spare(self) -> int:
        return self.budget.memory_limit - self.beside - self.memory

    def cell(self, position: State, allowance: Allowance, value: int = 0) -> int | None:
        """The value or WINS_AT_ONCE; or UNKNOWN if a pruned search has only refuted `value`.

        None leaves the position to Python. Raises Infeasible when the allowance ends.
        """
        if self.retired or value >= at.KEY_BITS:
            return None
        if (encoded := self.keys.encode(self.translate(position))) is None:
            return None
        allowance.spend(_QUESTION_WORK)
        if self.unfinished != (position, value) and not self.begin(encoded, value):
            return None
        self.unfinished = position, value
        while (status := self.run(traversals.SEARCH, allowance)) != at.DONE:
            if status == at.ESCAPED or not self.make_room(status):
                self.hand_back(allowance)
                return None
            self.budget.report("searching", self.options)
            if allowance.left <= 0 and (self.state[at.FRAME] or self.stack.words[END]):
                options = brief(self.options)
                raise Infeasible(f"a compiled search of {options} options did not finish")
        self.unfinished, known = None, self.state[at.ANSWER]
        return known - EXACT if known > 0 else UNKNOWN

    def begin(self, encoded: int | Sequence[int], value: int) -> bool:
        """Make the first frame, unless a sequence is too long."""
        state, stack = self.state, self.stack.words
        while state[at.FRAME] and self.run(traversals.UNWIND) != at.DONE:
            self.budget.check()
        self.unfinished, state[at.DEPTH] = None, 0
        if not isinstance(encoded, int):
            if self.scratch + len(encoded) > state[runtime.TOP_LIMIT]:
                return False
            self.items.words[self.scratch : self.scratch + len(encoded)] = array("q", encoded)
            encoded = ~(PIECE | self.scratch << SIZE_BITS | len(encoded))
        stack[END], stack[ASKED], stack[HEADER] = 0, value, encoded
        return True

    def run(self, task: int, allowance: Allowance | None = None, old: Block | None = None) -> int:
        state, fuel = self.state, self.budget.policy.engines.search_step_work
        state[at.TASK], state[at.FUEL] = task, fuel
        blocks = self.table.address, self.stack.address, self.items.address
        status = self.traversal.status(state.buffer_info()[0], *blocks, old.address if old else 0)
        if allowance is not None:
            allowance.spend(fuel - state[at.FUEL])
        return status

    def hand_back(self, allowance: Allowance) -> None:
        self.unfinished = None
        self.state[at.FRAME] = self.state[at.DEPTH] = 0
        self.escapes += 1
        allowance.spend(_ESCAPE_WORK)
        if (
            not self.retired
            and self.escapes > _MANY_ESCAPES + self.positions // _POSITIONS_AN_ESCAPE
        ):
            self.retire("it leaves too many positions to Python")

    def retire(self, reason: str) -> None:
        note(f"the compiled search stops, because {reason}")
        self.retired, self.table = True, Block(1)
        self.stack = self.items = self.table

    def make_room(self, status: int) -> bool:
        """Grow what is full. False where Python, which lists options lazily, may need less."""
        state = self.state
        full = {at.TABLE_FULL: self.table, at.STACK_FULL: self.stack, at.ITEMS_FULL: self.items}
        if status not in full:
            return True
        if self.is_frugal and self.memory + 16 * full[status].size > self.budget.memory_limit // 2:
            self.made_way = True
            self.retire("it would take too much of the memory limit")
            return False
        if status == at.TABLE_FULL:
            self.grow_table()
        elif status == at.STACK_FULL:
            if 32 * self.stack.size > self.spare + 8 * self.stack.size:
                return False
            self.stack = self.moved(self.stack, 2 * self.stack.size, range(self.stack.size))
        else:
            records = range(state[runtime.TOP_LIMIT], state[at.RECORDS])
            size = records.start + 2 * (self.items.size - records.start)
            if size >> at.RECORD_BITS:
                return False
            # The scratch space matters only while it holds the position that is asked about.
            first = range(self.scratch if state[at.FRAME] else records.start)
            self.items = self.moved(self.items, size, first, records)
        self.tell_sizes()
        return True

    def moved(self, old: Block, size: int, *parts: range) -> Block:
        self.budget.require(self.beside + self.memory + 8 * size, "the search")
        new = Block(size)
        for part in parts:
            new.words[part.start : part.stop] = old.words[part.start : part.stop]
        return new

    def grow_table(self) -> None:
        """Half of the slots stay free, or fewer where the memory limit allows no larger table."""
        state, old, spare = self.state, self.table, self.spare
        if 16 * old.size > spare and not self.crowded:
            state[at.FREE_SLOTS] += old.size // 6
            self.crowded = True
            return
        factor = 4 if old.size < _SMALL_TABLE and 128 * old.size < spare else 2
        self.table = self.moved(old, factor * old.size)
        state[at.FREE_SLOTS] += (factor - 1) * old.size // 4 - self.crowded * (old.size // 6)
        state[at.MOVED], state[at.OLD_SIZE], self.crowded = 0, old.size, False
        self.tell_sizes()
        while self.run(traversals.REHASH, old=old) != at.DONE:
            self.budget.check()

    def tell_sizes(self) -> None:
        state, slots = self.state, self.table.size // 2
        state[at.SHIFT], state[at.LAST_SLOT] = 64 - slots.bit_length(), self.table.size - 2
        state[at.STACK_SIZE] = self.stack.size - _STACK_MARGIN
        state[at.RECORDS_LIMIT] = self.items.size
