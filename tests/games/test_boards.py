import gc
import random

import networkx as nx
import pytest
from brute import assert_solves, literal, valuer
from published import CRAM, NODE_KAYLES_3_BY_N

import grundy
from grundy.engines.offers import Restriction

CRAM_GAME = grundy.game("cram")
# Python alone; the kernel; the kernel with one bucket; the kernel on threads that start at once.
ENGINES = ["python", "kernel", "evicting", "threads"]


@pytest.fixture(params=ENGINES)
def budget(request, monkeypatch, budget_with):
    cells = 999 if request.param == "python" else 3
    limit = 200 if request.param == "evicting" else None
    if limit:
        monkeypatch.setattr("grundy.engines.searches.search.MemoryWatch.check", lambda _: None)
    threads = 3 if request.param == "threads" else 1
    return budget_with(
        memory_limit=limit, threads=threads, solo_expansions=1, compiled_piece_cells=cells
    )


@pytest.mark.parametrize("seed", range(10))
def test_boards_with_holes(seed, budget):
    chance = random.Random(seed)
    rows, columns = chance.choice([(2, 8), (3, 5), (4, 4), (5, 3), (6, 3), (1, 12), (4, 5)])
    holes = 0.2 + 0.15 * (rows * columns > 16)
    text = "/".join(
        "".join(".#"[chance.random() < holes] for _ in range(columns)) for _ in range(rows)
    )
    assert_solves(CRAM_GAME, [CRAM_GAME.admit(text)], budget=budget)


@pytest.mark.parametrize("name", ["node-kayles", "arc-kayles"])
@pytest.mark.parametrize("seed", range(8))
def test_random_graphs(name, seed, budget):
    graph = (
        nx.gnp_random_graph(9 + seed % 3, 0.2 + seed / 30, seed) if seed else nx.petersen_graph()
    )
    graph.add_edges_from([(1, 1)] * (seed % 4 == 3))
    game = grundy.game(name)
    assert_solves(game, [game.admit(graph)], budget=budget)


def test_the_literal_moves_are_the_rules():
    path = nx.path_graph("abc")
    assert [m.to[0].names() for m in grundy.game("node-kayles").at(path).moves()] == [
        ["c"],
        [],
        ["a"],
    ]
    assert [m.label for m in grundy.game("arc-kayles").at(path).moves()] == ["take a-b", "take b-c"]
    assert [str(m.to[0]) for m in CRAM_GAME.at("../.#").moves()] == ["##/.#", "#./##"]
    assert {m.to[0] for m in grundy.game("chomp").at("2,2").moves()} == {(2, 1), (2,), (1, 1)}


@pytest.mark.parametrize("board", ["3x4", "3x6", "3x8", "4x5", "5x5", "5x6", "5x7"])
def test_published_cram_values(board):
    assert grundy.solve(CRAM_GAME.at(board)).value == CRAM[board]


def test_the_grid_and_graph_kernels_agree():
    chance = random.Random(3)
    for _ in range(12):
        rows = ["".join(".#"[chance.random() < 0.2] for _ in range(6)) for _ in range(5)]
        graph = nx.grid_2d_graph(5, 6)
        graph.remove_nodes_from([(r, c) for r, c in list(graph) if rows[r][c] == "#"])
        assert grundy.solve(CRAM_GAME.at(rows) + grundy.game("arc-kayles").at(graph)).value == 0


def test_node_kayles_on_grids():
    game = grundy.game("node-kayles")
    values = [grundy.solve(game.at(nx.grid_2d_graph(3, n))).value for n in range(1, 17)]
    assert values == NODE_KAYLES_3_BY_N


@pytest.mark.parametrize("size", [70, 128, 140])
def test_long_paths_cross_the_word_and_the_kernel_limit(size):
    paths = grundy.game("node-kayles").at(nx.path_graph(size)) + grundy.game("dawsons-chess").at(
        size
    )
    assert grundy.solve(paths).value == 0


def test_strips_and_symmetry_at_any_size():
    strip = grundy.solve(CRAM_GAME.at((1, 10**18)) + grundy.game("0.07").at(10**18))
    assert (strip.value, strip.certainty) == (0, "proved")
    assert grundy.solve(CRAM_GAME.at("1000x1000")).value == 0
    odd = grundy.solve(CRAM_GAME.at("9x10"))
    assert (odd.outcome, odd.value, odd.winning_move_count) == ("N", None, None)
    assert next(odd.winning_moves()).label == "cover 5,5 and 5,6"


@pytest.mark.parametrize("compiled_from", [0, 10**9])
def test_chomp_shapes(compiled_from, budget_with):
    budget = budget_with(compiled_chomp_options=compiled_from)
    game, chance = grundy.game("chomp"), random.Random(0)
    value = valuer(literal(game))
    shapes = [
        tuple(sorted(chance.choices(range(1, 7), k=chance.randint(1, 5)), reverse=True))
        for _ in range(25)
    ]
    for shape in [*shapes, (4, 4, 4, 4), (5, 5), (3, 3, 3, 3), (1,), (5, 1, 1)]:
        assert_solves(game, [shape], value=value, budget=budget)
        moves = grundy.solve(game.at(shape), of="outcomes", budget=budget).winning_moves()
        assert sorted(move.to for move in moves) == sorted(
            p for p in literal(game)(shape) if not value(*p)
        )


@pytest.mark.slow
def test_three_long_rows_of_chomp():
    game, big = grundy.game("chomp"), 10**18
    part = game.offer(Restriction)
    for rows in (5, 3, 2), (4, 4, 4), (3, 1), (2,):
        options = part.game().options(part.inward(rows))
        assert sorted(map(part.outward, options)) == sorted(game.options(rows))
    solver = grundy.Solver(of="outcomes", proved=True)
    assert solver.solve(game.at((big + 11, big + 7, 5))).outcome == "P"
    assert solver.solve(game.at((big + 12, big + 7, 5))).outcome == "N"


def test_large_chomp():
    game = grundy.game("chomp")
    assert grundy.solve(game.at("12x12")).value == 41
    assert grundy.solve(game.at("10x14")).winning_move_count == 2
    assert next(grundy.solve(game.at("500x500")).winning_moves()).label == "bite 2,2"


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("cram ../...", "row 2"),
        ("cram ../.?", "row 2, column 2"),
        ("chomp 3,3,4", "row 3"),
        ("cram 3x4x5", "rows by columns"),
    ],
)
def test_bad_boards_name_the_place(cli, line, place):
    result = cli(f"solve {line}")
    assert result.status == 2 and place in result.err


def test_a_table_is_freed_with_its_answer():
    from grundy.engines.boards.board_search import BoardSearch

    def searches():
        return sum(type(item) is BoardSearch for item in gc.get_objects())

    grundy.solve(grundy.game("cram").at("3x7"))
    gc.collect()
    before = searches()
    gc.disable()
    try:
        solution = grundy.solve(grundy.game("cram").at("3x7"))
        assert searches() > before
        del solution
        assert searches() == before
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
def test_a_view_of_the_edges_is_a_list_of_edges(kind):
    for size, value in zip(range(2, 10), [1, 2, 0, 3, 1, 1, 0, 3], strict=True):
        path = nx.path_graph(size, kind)
        for edges in path.edges, path.edges(), path.adj:
            assert grundy.solve(grundy.game("node-kayles").at(edges)).value == value
    with pytest.raises(grundy.BadInput, match="does not name a game"):
        grundy.game(path.edges)


def test_a_missing_value_is_explained(cli):
    assert "value: not 0, but out of reach" in cli("solve cram 3x16 --moves 0").out
    assert "value" not in cli("solve cram 3x16 --moves 0 --of outcomes").out
