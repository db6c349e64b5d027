"""GraphML, GML and node-link JSON, through NetworkX. Whatever it would drop is refused."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from xml.etree import ElementTree

from grundy.core.errors import BadInput, GrundyError, excerpt, needs_extra
from grundy.core.notes import note
from grundy.engines.graphs.edge_list import EdgeList
from grundy.notation.graphs.saved import Saved
from grundy.notation.text import require_room

with needs_extra("graphs", "a file of GraphML, GML or node-link JSON"):
    import networkx as nx

_BYTES_A_CHARACTER = 40


@contextmanager
def _reading(path: str, form: str, size: int) -> Iterator[None]:
    require_room(_BYTES_A_CHARACTER * size, path)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (GrundyError, MemoryError):
        raise
    except Exception as error:  # a damaged file raises almost any kind there
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise BadInput(f"can't read {path} as {form}: {cause:.300}") from None


def _edge_list(graph: "nx.Graph", names: Mapping[Hashable, object] | None = None) -> EdgeList:
    """Names become text, as they are in any other file."""
    named = {vertex: str(names[vertex] if names else vertex) for vertex in graph}
    for name, count in Counter(named.values()).most_common(1):
        if count > 1:
            raise ValueError(f"{count} vertices are called {excerpt(name)}")
    return EdgeList.from_pairs(named.values(), ((named[a], named[b]) for a, b in graph.edges()))


def _require_all(graph: "nx.Graph", vertices: int, edges: int) -> None:
    if len(graph) > vertices > 0:
        raise ValueError(f"an edge ends at {excerpt(str([*graph][vertices]))}, which is no node")
    if len(graph) < vertices or graph.number_of_edges() != edges:
        raise ValueError("two of its nodes, or two of its edges, have the same id")


def read_graphml(text: str, path: str) -> Saved:
    with _reading(path, "GraphML", len(text)):
        elements = ElementTree.fromstring(text := text.strip()).iter()
        tags = Counter(element.tag.rpartition("}")[2] for element in elements)
        if tags["graph"] != 1:
            raise ValueError(f"it has {tags['graph']} graphs, nested ones included, and not one")
        graph = nx.parse_graphml(text, force_multigraph=True)
        _require_all(graph, tags["node"], tags["edge"])
        return Saved.declared(_edge_list(graph), graph.is_directed())


def read_gml(text: str, path: str) -> Saved:
    with _reading(path, "GML", len(text)):
        graph = nx.parse_gml(text, label="id")
        labels = {vertex: str(label) for vertex, label in graph.nodes(data="label", default="")}
        names = labels if len(set(labels.values()) - {""}) == len(graph) else None
        if names is None and any(labels.values()):
            note(f"{path}: labels are missing or repeated, so ids name the vertices", warning=True)
        return Saved.declared(_edge_list(graph, names), graph.is_directed())


def read_node_link(
    nodes: list[dict[str, object]], edges: list[dict[str, object]], path: str
) -> EdgeList:
    """A node with no id has its place for one."""
    with _reading(path, "node-link JSON", 10 * (len(nodes) + len(edges))):
        numbered = [{"id": str(place), **node} for place, node in enumerate(nodes)]
        graph = nx.node_link_graph({"nodes": numbered, "edges": edges}, True, True, edges="edges")
        _require_all(graph, len(nodes), len(edges))
        return _edge_list(graph)
