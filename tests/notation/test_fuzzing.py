"""Whatever is typed or saved, only a GrundyError may come out of a reader."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from stored import STORED

import grundy
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.games import read_game
from grundy.notation.graph_files import read_graph
from grundy.notation.numbers import read_bytes, read_integer, read_size
from grundy.notation.positions import PositionReader
from grundy.notation.sequence_files import read_sequence

# GRUNDY_FUZZ sets how many inputs each test tries.
fuzzed = settings(max_examples=int(os.environ.get("GRUNDY_FUZZ", "150")))
PIECES = [
    *"0123456789n.,;:+-*/%^()[]{}!?=&#xe_ \n\t\"'~@>\0²٣，",
    "..",
    "->",
    "**",
    "99",
    "1e9",
    "1e999",
]
PIECES += ["min(", "isqrt(", "powers(", "squares", "divisors", "twins", "null", "0."]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=9).map("".join)
files = st.binary(max_size=30) | st.builds(
    lambda text, encoding: text.encode(encoding, "replace"),
    texts,
    st.sampled_from(["utf-8", "utf-16", "utf-32-be"]),
)


def limits():
    return grundy.Budget(time_limit=0.2, memory_limit=50_000_000)


def is_refused(read, *arguments, **keywords):
    """Any other exception fails the test."""
    try:
        read(*arguments, **keywords)
    except grundy.GrundyError as error:
        assert 0 < len(str(error)) < 2000
        return True
    return False


@fuzzed
@given(st.sampled_from([read_integer, read_size, read_bytes]), texts)
@example(read_integer, "2^" * 500 + "2")
def test_numbers(read, text):
    is_refused(read, text)


@fuzzed
@given(st.sampled_from(["", "0.", "take:", "allbut:", "wythoff:", "tartan:", "moore:"]), texts)
@example("wythoff:", "1e9000")
def test_games(prefix, text):
    is_refused(lambda: grundy.solve(read_game(prefix + text, files=False).at(7), budget=limits()))


@fuzzed
@given(
    st.sampled_from([entry.example.split()[0] for entry in CATALOGUE.values()]),
    st.lists(texts, max_size=2),
)
def test_positions(name, words):
    reader = PositionReader(lambda text: read_game(text, files=False), files=False)
    is_refused(reader.read, name, words)


@fuzzed
@given(st.sampled_from(["g.txt", "g.json", "g.g6"]), files)
def test_files(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        is_refused(read_graph, str(path), undirected=True)
        is_refused(read_sequence, str(path))


WORDS = ["a", "b", "1", "2", "0", "-1", "1.0", "from", "to", "u", "v", "n", "value", "graph", "P"]
WORDS += ["digraph", "nodes", "edges", "%S A000001 ", "OFFSET", "Ch", "--", "->", *'#:&"{}[]()']
MARKS = [" ", " ", "\n", "\n", ",", ",", ";", "\t", ""]


@pytest.mark.slow
@fuzzed
@given(
    st.sampled_from(["g.txt", "g.csv"]),
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(MARKS)).map("".join), max_size=14),
)
def test_files_of_likely_words(name, words):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes("".join(words).encode())
        is_refused(read_graph, str(path), undirected=True)
        is_refused(read_sequence, str(path))


@fuzzed
@given(
    st.sampled_from(["checkpoint.json", "cells.bin"]),
    st.integers(0, 800),
    st.integers(0, 20),
    files,
)
def test_checkpoints_never_give_wrong_values(name, start, removed, inserted):
    game = grundy.game("0.6")
    with tempfile.TemporaryDirectory() as folder:
        for path in (STORED / "first_checkpoint").iterdir():
            data = path.read_bytes()
            damaged = data[:start] + inserted + data[start + removed :]
            Path(folder, path.name).write_bytes(damaged if path.name == name else data)
        with suppress(grundy.BadInput):
            assert (grundy.table(game, 200, checkpoint=folder) == grundy.table(game, 200)).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: grundy.solve("nim"),
        lambda: grundy.table("nim", 3),
        lambda: grundy.table(grundy.game("nim"), -1),
        lambda: grundy.table(grundy.game("nim"), 3, of="colours"),
        lambda: grundy.game(3),
        lambda: grundy.game({"a": "bc"}),
        lambda: grundy.game("nim").at(1.5),
        lambda: grundy.game("nim").at(-(10**5000)),
        lambda: grundy.pattern([]),
        lambda: grundy.pattern("nim"),
        lambda: grundy.mex([-1]),
        lambda: grundy.rule(3),
        lambda: grundy.Budget(time_limit=float("nan")),
    ],
)
def test_wrong_arguments_are_value_errors(call):
    with pytest.raises(ValueError) as raised:
        call()
    assert isinstance(raised.value, grundy.GrundyError)
