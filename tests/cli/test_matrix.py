"""Every command with every kind of game either works, or says why it does not apply."""

import io
import random
import sys
from itertools import islice

import pytest

import grundy
from grundy.cli.app import COMMANDS
from grundy.notation.catalogue import CATALOGUE, FAMILIES
from grundy.notation.positions import PositionReader
from grundy.questions.player import best_move

EXAMPLES = [entry.example for entry in CATALOGUE.values()] + [family[1] for family in FAMILIES]
EXAMPLES += ["rules.py:words abc", "graph:loops.txt a", "{2+}!.0 9"]
RULES = """\
import grundy
def cut(w, h):
    for a in range(2, w - 1):
        yield grundy.split((a, h), (w - a, h))
    for b in range(2, h - 1):
        yield grundy.split((w, b), (w, h - b))
def words(text: str):
    return [text[1:], text[:-2]] * bool(text)
def guess(*position):
    return True
"""
FILES = {
    "rules.py": RULES,
    "tree.txt": "0 1\n1 2\n0 3\n3 0\n",
    "graph.txt": "a b\nb c\nc d\nd e\nb e\n",
    "moves.txt": "a b\na c\nb c\n",
    "loops.txt": "a b\nb a\na c\n",
}
LINES = {
    "solve": ["{game} {position} --explain", "{game} {position} --misere --explain --json"],
    "table": ["{game} {size}", "{game} {size} --misere --format csv"],
    "pattern": ["{game} --upto {size}", "{game} --upto {size} --of outcomes --json"],
    "export": ["{game} --lang python --upto {size}"],
    "check": ["{game} --against rules.py:guess {upto}"],
    "count": ["{game} --heaps 2 --range {size}"],
    "sample": ["{game} --heaps 4 --range 0..8 --count 2"],
    "plot": ["{game} {size} -o p.svg"],
    "play": ["{game} {position} --first computer"],
}
# Why a command may refuse, and the games that it may refuse for that reason.
NO_NUMBERS = ("hackenbush", "cram", "chomp", "node-kayles", "arc-kayles", "rules.py:words", "graph")
REFUSALS = {
    "no misère form": ("treblecross",),
    "has no table": NO_NUMBERS,
    "not numbers": NO_NUMBERS,
}


@pytest.fixture(autouse=True)
def files(write):
    for name, content in FILES.items():
        write(name, content)


def test_the_matrix_covers_the_commands_that_take_a_game():
    assert set(COMMANDS) - set(LINES) == {"survey", "serve", "games"}


@pytest.mark.parametrize("example", EXAMPLES)
@pytest.mark.parametrize("command", LINES)
def test_each_pair(cli, monkeypatch, command, example):
    name, _, position = example.partition(" ")
    game = PositionReader().game(name)
    size = ",".join(["3" if "tartan" in name else "7"] * (game.coordinates or 2))
    if game.every_position() is not None and command in ("table", "plot", "check"):
        size = ""
    if game.coordinates is None and command == "plot" and size:
        size = {"whole row": "1,3", "board": "2x3"}.get(game.form, position)
    for line in LINES[command]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"hint\n1\n1\n")))
        result = cli(
            f"{command} "
            + line.format(game=name, position=position, size=size, upto=size and f"--upto {size}")
        )
        if result.status > (command == "check"):
            excused = (
                name.startswith(games) for why, games in REFUSALS.items() if why in result.err
            )
            assert result.status == 2 and any(excused), result.err
        else:
            assert result.out or command == "plot"


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    "example", [example for example in EXAMPLES if "treblecross" not in example] + ["0.007 14"]
)
def test_the_computer_beats_a_random_player(example, misere):
    name, *parts = example.split()
    start, solver = PositionReader().read(name, parts), grundy.Solver(misere=misere)
    start = start.for_misere() if misere else start
    if solver.solve(start).outcome != "N":
        start += grundy.game("nim").at(9 if not misere else 3)
    assert solver.solve(start).outcome in "ND"
    for seed in range(4 * (solver.solve(start).outcome == "N")):
        chance, position, computers_turn = random.Random(seed), start, True
        while moves := list(islice(position.moves(), 200)):
            position = (
                best_move(solver.solve(position)) if computers_turn else chance.choice(moves)
            ).after
            computers_turn = not computers_turn
        assert computers_turn == misere
