"""Graph files: one edge a line, JSON, or graph6."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from grundy.core.budget import Budget, ambient
from grundy.core.errors import BadInput, excerpt
from grundy.core.notes import note
from grundy.engines.graphs.edge_list import EdgeList
from grundy.notation.text import lines_of, read_text, require_room

_HEADERS = (
    {"from", "source", "src", "tail", "parent", "node1", "vertex1", "origin"},
    {"to", "target", "dst", "dest", "destination", "head", "child", "node2", "vertex2"},
)
_HEADER_WORD = re.compile("|".join(_HEADERS[0]), re.IGNORECASE)
_MOST_TITLE_LINES = 10
# A Markdown fence, or the line that tells Excel the separator.
_NOT_DATA = re.compile(r"^```\w*$|\Asep=.$", re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<space>[ \f\v]+) | (?P<separator>->|[,;\t]) | (?P<end>\#.*|\{[^{}]*\}\s*$)
    | "(?P<double>(?:[^"]|"")*)" | '(?P<single>[^']*)'(?=[\s,;\#]|->|$)
    | (?P<bare>(?:[^ \t\f\v,;\#"-]|-(?!>))(?:[^ \t\f\v,;\#-]|-(?!>))*) | (?P<stray>.)""",
    re.VERBOSE,
)
_SIMPLE = re.compile(r"([\w.]+)(?: +|[,;\t] *| *-> *)([\w.]+)")
_CONTENT = re.compile(r"^[ \t,;]*([^#\s,;].*)$", re.MULTILINE)
_LOOK_ALIKES = str.maketrans("\u00a0\u3000，；“”", '  ,;""', "\ufeff\u200b")


def read_graph(path: str, *, undirected: bool) -> EdgeList:
    text = read_text(path)
    if not text or text.isspace():
        raise BadInput(f"{path} is empty; write one edge a line, such as: a b")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if path.lower().endswith(".json"):
        return _from_json(text, path, undirected)
    if path.lower().endswith(".g6") or text.startswith(">>graph6<<"):
        from grundy.notation.graph6 import read_graph6

        if not undirected:
            raise BadInput(f"{path} is graph6, which has no directions; a move graph needs them")
        return read_graph6(text, path)
    return _from_lines(
        text if text.isascii() else text.translate(_LOOK_ALIKES).replace("→", "->"), path
    )


def _from_json(text: str, path: str, undirected: bool) -> EdgeList:
    def gather(pairs: list[tuple[str, object]]) -> dict[str, list[str]]:
        successors: dict[str, list[str]] = {}
        for vertex, listed in pairs:
            if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
                raise ValueError(f"{excerpt(vertex)} does not have a list of names")
            successors.setdefault(vertex, []).extend(listed)
        return successors

    require_room(2 * len(text) + 80 * text.count(",") + 300 * text.count(":"), path)
    try:
        graph = json.loads(text, object_pairs_hook=gather, parse_int=str, parse_float=str)
        if not isinstance(graph, dict):
            raise ValueError("it is not an object")
    except (ValueError, RecursionError) as error:
        raise BadInput(f'can\'t read {path}: {error}; write it like {{"a": ["b", "c"]}}') from None
    return EdgeList.of(graph, undirected=undirected)


def _names(line: str) -> list[str]:
    """Where a line has a separator, spaces belong to the names, as in CSV."""
    if simple := _SIMPLE.fullmatch(line):
        return [simple[1], simple[2]]
    fields: list[list[tuple[str, bool]]] = [[]]
    for token in _TOKEN.finditer(line.strip()):
        kind = token.lastgroup
        if kind == "stray":
            raise ValueError("a quote is not closed")
        if kind == "separator":
            fields.append([])
        elif kind in ("bare", "single", "double"):
            text = token[kind].replace('""', '"') if kind == "double" else token[kind]
            if text:
                fields[-1].append((text, kind == "bare"))
    words = [field for field in fields if field]
    if "->" in line and len(words) == 1 < len(fields) and re.search(r"^\s*->|->\s*$", line):
        raise ValueError("an arrow needs a name on each side")
    names = []
    for field in words:
        joined = len(fields) > 1 and all(bare for _, bare in field)
        names += [" ".join(text for text, _ in field)] if joined else [text for text, _ in field]
    if len(names) > 2:
        raise ValueError(f"it has {len(names)} names, and an edge has two")
    return names


def _rows(text: str, path: str, first_number: int) -> Iterator[list[str]]:
    for number, line in enumerate(lines_of(text), first_number):
        try:
            yield _names(line)
        except ValueError as error:
            raise BadInput(
                f"{path}, line {number}: {error}, in {excerpt(line)}; "
                'write a line like: a b, or "New York" -> Boston'
            ) from None


def _from_lines(text: str, path: str) -> EdgeList:
    if "```" in text or text.startswith("sep="):
        text = _NOT_DATA.sub("", text)
    titled = False
    for line in islice(_CONTENT.finditer(text), _MOST_TITLE_LINES):
        number = text.count("\n", 0, line.start()) + 1
        graph = (
            _below_header(line[0], text[line.end() :], path, number)
            if _HEADER_WORD.search(line[0])
            else None
        )
        if graph is not None:
            if titled:
                note(
                    f"{path}: the lines above the header on line {number} are skipped", warning=True
                )
            return graph
        names, titled = next(_rows(line[0], path, number)), True
        if len(names) == 2:
            graph = _edges(text, path, 1)
            if "->" not in line[0] and _could_be_counts(names, graph):
                raise _ambiguous(path, number, names, 'a judge\'s counts "n m"')
            return graph
    return _edges(text, path, 1)


def _could_be_counts(names: list[str], graph: EdgeList) -> bool:
    if not all(name.isdecimal() and len(name) < 12 for name in names):
        return False
    vertices, edges = map(int, names)
    return (
        edges == len(graph.sources) - 1 > 0
        and len({*graph.sources[1:], *graph.targets[1:]}) <= vertices
    )


def _below_header(line: str, rest: str, path: str, number: int) -> EdgeList | None:
    """The graph, if `line` names a column of sources and a column of targets."""
    delimiter = next((mark for mark in ",;\t" if mark in line), " ")
    fields = line.split() if delimiter == " " else line.split(delimiter)
    heads = [field.strip(" \"'") for field in fields]
    places = [[n for n, head in enumerate(heads) if head.lower() in words] for words in _HEADERS]
    if "->" in line or any(len(found) != 1 for found in places):
        return None
    columns = [found[0] for found in places]
    if columns == [0, 1] and not any(heads[2:]):
        graph = _edges(rest, path, number)
    else:
        lines = (
            row.strip() if delimiter == " " else row
            for row in lines_of(rest)
            if not row.startswith("#")
        )
        try:
            table = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = [
                [row[n].strip() for n in columns if n < len(row) and row[n].strip()]
                for row in table
            ]
        except csv.Error as error:
            raise BadInput(f"can't read {path} as a table: {error}") from None
        graph = _from_rows(rows)
    names = [heads[n] for n in sorted(columns)]
    if any(graph.find(name) is not None for name in names):
        raise _ambiguous(path, number, names, "a header")
    return graph


def _ambiguous(path: str, number: int, names: list[str], other: str) -> BadInput:
    return BadInput(
        f"{path}, line {number}: '{' '.join(names)}' could be an edge or {other}. For an edge, "
        f"write {' -> '.join(names)}; otherwise put # before it, or delete it"
    )


def _edges(text: str, path: str, first_number: int) -> EdgeList:
    budget = ambient.get() or Budget()
    if len(text) >= budget.policy.engines.compiled_edge_text:
        from grundy.engines.graphs.plain_edges import read_plain_edges

        if (graph := read_plain_edges(text, budget)) is not None:
            return graph
    return _from_rows(list(_rows(text, path, first_number)))


def _from_rows(rows: list[list[str]]) -> EdgeList:
    vertices = dict.fromkeys(name for row in rows for name in row)
    return EdgeList.from_pairs(vertices, (row for row in rows if len(row) == 2))
