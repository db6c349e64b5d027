"""Graph files. The contents tell the format, and one that is not read is named."""

import re
import unicodedata

from grundy.core.errors import BadInput, excerpt
from grundy.core.notes import note
from grundy.engines.graphs.edge_list import EdgeList
from grundy.notation.graphs import nauty
from grundy.notation.graphs.edge_files import read_edges
from grundy.notation.graphs.literals import read_literal
from grundy.notation.graphs.saved import Saved
from grundy.notation.many_graphs import ManyGraphs
from grundy.notation.text import read_text, tidy, without_wrapping

_HEAD = 1 << 14
_NAMES_COMPARED = 500
_MIRRORS_SOUGHT = range(4, 20_000, 2)  # numbers of edges
_DOT = re.compile(
    r"""(?:\s|//.*|\#.*|/\*(?s:.*?)\*/)*+ (?:strict\s+)? (?:di)?graph
    (?:\s+\w+|\s*"[^"\n]*")? \s*\{""",
    re.VERBOSE | re.IGNORECASE,
)
_GML = re.compile(r"(?:\s|#.*|(?i:creator|version|comment) .*)*+graph\s*\[")
_GRAPHML = re.compile(r"\s*<(?:[?!](?s:.*?)<)?graphml\b")
_AS_EDGES = "write one edge a line, such as: a b"
_NOT_READ = {
    r"^ *p +[a-z]+ +\d+ +\d+": "DIMACS",
    r"(?i)^ *\*vertices +\d": "Pajek's format",
    r"(?i)\A\s*%%MatrixMarket": "Matrix Market",
    r"^ *(?:(?:graph|flowchart) +(?:T[BD]|BT|LR|RL)\b|flowchart *$|stateDiagram)": "Mermaid",
    r"^@startuml": "PlantUML",
    r"^LEDA\.GRAPH": "LEDA's format",
    r"(?i)\A\s*dl[ ,\n]+n *=": "UCINET's format",
    r"\\begin\{|\\draw\b": "LaTeX",
    r"\A\s*<(?:[?!](?s:.*?)<)?gexf\b": "GEXF",
    r"(?i)\A\s*<(?:\?xml|!doctype|html|svg)\b": "XML, but not GraphML",
}


def read_graph(path: str, *, undirected: bool, rooted: bool = False) -> EdgeList:
    """A file's graph. In a `rooted` game, only what is joined to a token or the ground counts."""
    text = read_text(path)
    if not text or text.isspace():
        raise BadInput(f"{path} is empty; {_AS_EDGES}")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    graph = suited(_read(without_wrapping(text), path, rooted), path, undirected, rooted)
    _warn_of_look_alikes(graph, path)
    return graph


def _warn_of_look_alikes(graph: EdgeList, path: str) -> None:
    seen: dict[str, str] = {}
    for name in map(str, graph.names[:_NAMES_COMPARED]):
        plain = " ".join(tidy(name).split())
        # Short names and boards, such as a and A or x.. and x., differ so on purpose.
        if re.fullmatch(r"[^\W\d][\w ]{3,}\.?", plain) and len(set(plain.lower())) > 3:
            plain = plain.lower().removesuffix(".")
        if (other := seen.setdefault(plain, name)) != name:
            note(f"{path}: {excerpt(other)} and {excerpt(name)} are two vertices", warning=True)
            return


def _read(text: str, path: str, rooted: bool) -> Saved:
    if nauty.is_nauty(text, path):
        if (count := sum(1 for _ in nauty.graph_lines(text))) > 1:
            raise ManyGraphs(
                f"{path} holds {count:,} graphs, where one is wanted; `grundy solve` answers for "
                "each, if it is a position and no other file has several",
                path,
                nauty.graph_lines(text),
            )
        return nauty.read_line(next(nauty.graph_lines(text), ""), path)
    head = text[:_HEAD]
    if _DOT.match(head):
        from grundy.notation.graphs.dot import read_dot

        return read_dot(text, path)
    if (is_gml := _GML.match(head)) or _GRAPHML.match(head):
        from grundy.notation.graphs.markup import read_gml, read_graphml

        return (read_gml if is_gml else read_graphml)(text, path)
    if (literal := read_literal(text, path)) is not None:
        return literal
    for sign, name in _NOT_READ.items():
        if found := re.search(sign, head, re.MULTILINE):
            line = head.count("\n", 0, found.end()) + 1
            raise BadInput(
                f"{path} is {name} (see line {line}), which grundy does not read; "
                f"save it as GraphML, or {_AS_EDGES}"
            )
    return read_edges(text, path, rooted)


def suited(saved: Saved, path: str, undirected: bool, rooted: bool) -> EdgeList:
    """The graph as a game needs it, unless that would take a guess at directions."""
    graph, edges = saved.graph, len(saved.graph.sources)
    if not undirected:
        if saved.lacks_directions:
            raise BadInput(
                f"{path} {saved.lacks_directions}, but this game needs a direction on each edge, "
                "as in a -> b; give both where a move goes both ways"
            )
        return graph.with_reversed(saved.both_ways)
    if saved.lists_neighbours:
        return graph.one_way()
    if saved.is_directed:
        if rooted and len(graph.one_way().sources) < edges:
            raise BadInput(
                f"{path} is directed, and has two opposite arcs, which could be one edge or two "
                "in this game; save it as an undirected graph"
            )
        note(f"{path} is a directed graph; this game ignores the directions", warning=True)
    elif rooted and edges in _MIRRORS_SOUGHT and 2 * len(graph.one_way().sources) == edges:
        note(f"{path} lists each edge from both ends, and each counts twice", warning=True)
    return graph
