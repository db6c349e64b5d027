import random
from itertools import count

import pytest

from grundy.core.errors import LimitMet
from grundy.engines.graphs.digraph import Digraph
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.graphs.plain_edges import read_plain_edges


def by_smiths_rule(graph):
    """The finite values, labelled level by level straight from the rule."""
    values = {}
    for level in range(len(graph)):
        for _ in graph:
            for vertex, followers in graph.items():
                seen = {values.get(other) for other in followers}
                reversible = all(
                    other in values or level in map(values.get, graph[other]) for other in followers
                )
                if reversible and next(n for n in count() if n not in seen) == level:
                    values.setdefault(vertex, level)
    return values


def digraph(edges):
    return Digraph(len(edges.names), edges.sources, edges.targets)


@pytest.mark.parametrize("step", [1, 7, 10**6])
@pytest.mark.parametrize("compiled_from", [0, 10**9])
def test_labels_follow_smiths_rule_in_steps_of_any_size(budget_with, compiled_from, step):
    budget = budget_with(compiled_graph_size=compiled_from, graph_step_edges=step)
    chance = random.Random(step)
    for _ in range(150):
        size, loopy = chance.randint(1, 14), chance.choice([0, 0.1, 0.4])
        graph = {
            vertex: [
                chance.randrange(vertex if vertex and chance.random() > loopy else size)
                for _ in range(chance.randint(0, min(vertex, 4)))
            ]
            for vertex in chance.sample(range(size), size)
        }
        edges = EdgeList.of(graph)
        labels = digraph(edges).solve(budget)
        found = {name: v for name, v in zip(edges.names, labels.values, strict=True) if v >= 0}
        assert found == by_smiths_rule(graph), graph


def test_a_graph_is_held_to_the_memory_limit(budget_with):
    text = "".join(f"{n} {n + 1}\n" for n in range(50_000))
    with pytest.raises(LimitMet, match="reading the graph"):
        read_plain_edges(text, budget_with(memory_limit=4_000_000))
    edges = read_plain_edges(text, budget_with(memory_limit=20_000_000))
    budget = budget_with(memory_limit=2_000_000)
    assert digraph(edges).solve(budget).value(0) == 0
    with pytest.raises(LimitMet, match="solving the graph"):
        digraph(edges).solve(budget, edges.name_bytes())


def test_edge_lists_are_equal_when_their_names_and_edges_are():
    graphs = [{"x": ["y"]}, {"x": ["z"]}, {"y": ["x"]}, {"x": ["y"], "y": ["x"]}, {"x": []}, {}]
    assert len({EdgeList.of(graph) for graph in graphs * 2}) == len(graphs)
