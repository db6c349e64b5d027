"""The sizes at which an engine changes its method. No answer depends on them."""

from typing import NamedTuple


class Thresholds(NamedTuple):
    # Interpreting a rule for this much work costs about as much as compiling it.
    compiled_rule_work: float = 125e6
    # The same for a search, and the work of its compiled code between looks at the budget.
    compiled_search_work: float = 100e6
    search_step_work: int = 10_000_000
    # Options of Chomp that a search in Python gets through before Numba could have loaded.
    compiled_chomp_options: int = 300_000
    # Less work than this on a heap game's table is done before Numba could have loaded.
    compiled_table_work: int = 250_000_000
    # The further work that is done without a kernel, if it is not in the cache.
    deferred_work: float = 900e6
    # The cells of a piece of a board from which its search is compiled.
    compiled_piece_cells: int = 17
    # The cells from which a sparse piece is searched by shape, and not in two words.
    shaped_piece_cells: int = 129
    # The pieces that a search works through before it is worth saving again.
    saved_pieces: int = 1000
    # Unless 0, it seeds another order of a board search, by which a value can be confirmed.
    search_order: int = 0
    # The vertices and edges of a directed graph from which its analysis is compiled.
    compiled_graph_size: int = 150_000
    # The edges that such an analysis follows between looks at the budget.
    graph_step_edges: int = 1 << 20
    # The characters of an edge list from which its reader is compiled.
    compiled_edge_text: int = 1_500_000
    # The tokens up to which the splits of a heap are scanned, even where a saltus would do.
    scanned_split_total: int = 100_000
    # The options of a position that are listed before its law is solved for the moves.
    listed_law_options: int = 2000
    # The heaps up to which a count tabulates values.
    tabulated_count_heaps: int = 1 << 22
    # The positions that a board search expands before it wakes other threads.
    solo_expansions: int = 2048
    # The least work that repays waking a thread.
    thread_work: int = 200_000
    # The sparse-space method needs this many heaps known, and rare heaps this far apart.
    sparse_heaps: int = 2048
    sparse_gap: int = 32
    # What the sparse-space method loses at each new rare heap.
    rare_heap_work: int = 300_000
    # The rare heaps that repay another thread in the sparse-space method.
    thread_rare_heaps: int = 100
    # A streamed table keeps this many first heaps whole, and twice as many before it streams.
    stream_prefix: int = 1 << 19
    # The heaps that it computes again at a time, and the most bytes of windows to start from.
    stream_block: int = 1 << 16
    stream_window_bytes: int = 1 << 25
    # The work that a search for a misère quotient does in Python before its loops are compiled.
    compiled_quotient_work: float = 120e6
