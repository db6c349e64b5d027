import random
from contextvars import copy_context
from itertools import product

import networkx as nx
import pytest
from brute import retrograde

import grundy
from grundy.core.budget import ambient
from grundy.core.policy import Policy
from grundy.core.thresholds import Thresholds
from grundy.notation import graph_files


def random_graph(chance):
    size = chance.randint(2, 9)
    return {
        v: sorted(
            {
                chance.randrange(size if chance.random() < 0.3 else v + 1)
                for _ in range(chance.randint(0, 4))
            }
            - {v * (v % 3 > 0)}
        )
        for v in range(size)
    }


@pytest.fixture(params=["graph", "rule"])
def make_game(request):
    if request.param == "rule":
        return lambda graph: grundy.rule(lambda vertex: graph.get(vertex, []))
    return grundy.game


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_two_tokens_agree_with_the_product_graph(seed, misere, make_game):
    graph = random_graph(random.Random(seed))
    game = make_game(graph)
    pairs = {
        (a, b): [(x, b) for x in graph[a]] + [(a, y) for y in graph[b]]
        for a, b in product(graph, repeat=2)
    }
    outcomes = retrograde(
        {"end": []} | {pair: after or ["end"] * misere for pair, after in pairs.items()}
    )
    for pair, after in pairs.items():
        solution = grundy.solve(game.at(*pair), misere=misere)
        assert solution.outcome == outcomes[pair]
        for moves, wanted in (solution.winning_moves(), "P"), (solution.drawing_moves(), "D"):
            found = sorted(tuple(token for _, token in move.after) for move in moves)
            relevant = wanted == "P" or solution.outcome == "D"
            assert found == sorted(p for p in after if outcomes[p] == wanted and relevant)


@pytest.mark.parametrize("seed", range(25))
def test_following_the_first_winning_move_ends_the_game(seed, make_game):
    graph = random_graph(random.Random(seed + 100))
    game, play = make_game(graph), nx.DiGraph()
    for pair in product(graph, repeat=2):
        solution = grundy.solve(game.at(*pair))
        moves = (
            [next(solution.winning_moves())] if solution.outcome == "N" else game.at(*pair).moves()
        )
        play.add_edges_from((game.at(*pair), m.after) for m in moves if solution.outcome != "D")
    assert nx.is_directed_acyclic_graph(play)


def test_a_split_may_lead_to_a_cycle():
    game = grundy.rule(
        lambda p: {"top": [grundy.split("a", "end")], "a": ["b"], "b": ["a"]}.get(p, [])
    )
    assert grundy.solve(game.at("top")).outcome == "D"


def test_whole_graphs(cli, write):
    table = cli(
        f"table graph:{write('g.txt', 'a b' + chr(10) + 'a c' + chr(10) + 'b c')} --json"
    ).json
    assert table == {"vertices": ["a", "b", "c"], "outcomes": ["N", "N", "P"], "values": [2, 1, 0]}
    drawn = cli("solve", "graph:" + write("g.txt", "a b\nb a\n"), "a", "--json").json
    assert (drawn["outcome"], drawn["value"], drawn["drawing_moves"][0]["to"]) == ("D", None, ["b"])
    assert grundy.table(grundy.game(nx.DiGraph([(1, 2), (2, 3)]))).tolist() == [0, 1, 0]


def test_a_chain_a_million_deep(write):
    game = grundy.game(
        "graph:" + write("g.txt", "".join(f"v{n} v{n + 1}\n" for n in range(10**6 + 1)))
    )
    assert grundy.solve(game.at("v0")).value == 1


CLEAN = "é b\né c\nb c\nlong-name-of-a-vertex c\nalone\n"


@pytest.mark.parametrize("compiled_from", [0, 10**9])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " # note\n"),
        CLEAN.replace(" ", "->"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" c\n", " c {}\n"),
        "from,to\n" + CLEAN.replace(" ", ", ").replace("alone", "alone,") + ",\n",
        "```\nMoves\nfrom to\n" + CLEAN + "```\n",
        'to,note,from\nb,x,é\nc,,é\nc,"y, z",b\nc,,long-name-of-a-vertex\n,,alone\n',
        "Source;Target\n" + CLEAN.replace(" ", ";"),
        '"from","to"\n"é","b"\n"é","c"\n\'b\' "c"\n"long-name-of-a-vertex",c\n"alone",""\n',
    ],
)
def test_files_as_people_save_them(cli, write, content, compiled_from):
    expected = cli(f"table graph:{write('clean.txt', CLEAN)} --json").json
    policy = Policy(engines=Thresholds(compiled_edge_text=compiled_from))
    assert cli(f"table graph:{write('saved.txt', content)} --json", policy=policy).json == expected


def test_the_compiled_reader_agrees_with_the_general_one(write, budget_with):
    chance = random.Random(0)
    for _ in range(400):
        text = "".join(
            chance.choices(
                ["a", "b", "12345678", " ", ",", "\t", "-", ">", "->", "\n", "\n", "#", "'", " {}"],
                k=9,
            )
        )
        results = []
        for threshold in 0, 10**9:
            context = copy_context()
            context.run(ambient.set, budget_with(compiled_edge_text=threshold))
            try:
                results.append(context.run(grundy.game, "graph:" + write("g.txt", text)))
            except grundy.BadInput as error:
                results.append(str(error))
        assert results[0] == results[1], repr(text)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("3 2\n1 2\n2 3\n", "write 3 -> 2"),
        ("a b\na b c\n", "line 2"),
        ('a "b\n', "not closed"),
        ("from to\nto x\n", "a header"),
    ],
)
def test_unclear_files_are_refused(cli, write, content, said):
    result = cli(f"table graph:{write('g.txt', content)}")
    assert result.status == 2 and said in result.err


def test_json_and_graph6(cli, write):
    assert (
        cli("solve", "graph:" + write("g.json", '{"1": [2, "x"], "2": ["x"]}'), "1", "--json").json[
            "value"
        ]
        == 2
    )
    for size in 9, 70:
        graph = nx.path_graph(size)
        read = graph_files.read_graph(write("g.g6", nx.to_graph6_bytes(graph)), undirected=True)
        assert sorted(zip(read.sources, read.targets, strict=True)) == sorted(graph.edges)
