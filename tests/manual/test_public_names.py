"""Programs rely on these names. Each may gain company, but none may change or go."""

import inspect
import re
from pathlib import Path

import pytest

import grundy
from grundy.cli.app import COMMANDS, commands

SIGNATURES = {
    "Budget": "* time_limit memory_limit threads progress",
    "Nimber": "value",
    "Solver": "* misere compound proved of upto budget",
    "check": "game guess upto * misere compound vary budget",
    "copies": "position k",
    "count": "game heaps within * sizes total where sum unordered modulus misere budget",
    "each": "sides",
    "explain": "solution",
    "export": "game lang * of misere upto vary sums budget",
    "game": "description",
    "genus": "position * budget",
    "mex": "values",
    "move": "label option",
    "nim_product": "left right",
    "nim_sum": "values",
    "pattern": "subject * of misere upto checkpoint vary budget",
    "plot": "subject size * of misere budget",
    "quotient": "game upto * checkpoint budget",
    "rule": "function * valid canonical",
    "sample": "game heaps within count * seed budget",
    "solve": "position * misere compound proved of upto checkpoint budget",
    "split": "parts",
    "table": "game size * of misere checkpoint budget",
    "tartan": "a b",
}
LIMITS = "--json --time-limit --memory-limit --threads -v --verbose"
FLAGS = {
    "solve": f"--of --misere --compound --proved --upto --moves --explain --batch"
    f" --checkpoint {LIMITS}",
    "table": f"--of --misere --format --wrap --p-positions -o --output --checkpoint {LIMITS}",
    "pattern": f"--of --misere --upto --checkpoint --certificate --vary {LIMITS}",
    "export": f"--lang --of --misere --upto -o --output --vary --sums {LIMITS}",
    "check": f"--against --run --upto --misere --compound --certificate --vary {LIMITS}",
    "count": f"--heaps --range --sizes --total --where --sum --unordered --mod --misere {LIMITS}",
    "quotient": f"--upto --checkpoint {LIMITS}",
    "sample": f"--heaps --range --count --seed {LIMITS}",
    "survey": f"--upto -o --output --workers --scheduler {LIMITS}",
    "plot": f"-o --output --graph --of --misere {LIMITS}",
    "play": "--first --misere --compound",
    "serve": "--port --host --time-limit --memory-limit",
    "games": "--json",
}
SOLVE = "outcome value certainty method winning_move_count winning_moves"
PATTERN = "kind certainty method checked_to formula of preperiod period saltus"
QUOTIENT = "order p_count preperiod period checked_to certainty method stopped presentation"
QUOTIENT += " elements table P pretending"
KEYS = {
    "solve nim 1": SOLVE,
    "solve graph:g.txt a --explain": f"{SOLVE} drawing_moves explanation",
    "solve cram 9x10": f"{SOLVE} note",
    "table nim 1": "values",
    "table nim 1 --of genus": "genus",
    "table nim 1 --of remoteness": "remoteness",
    "table nim 1 --of suspense": "suspense",
    "table graph:g.txt": "vertices outcomes values",
    "pattern 0.77": PATTERN,
    "pattern grundys --upto 6000": f"{PATTERN} largest_value p_positions p_position_count outcomes",
    "export nim --lang python": "lang source",
    "check nim --upto 1 --run cat": "agrees checked counterexample certainty",
    "count nim --heaps 1 --range 1": "P N certainty",
    "count nim --range 1 --where n>0 --sum n": "P N certainty sum",
    "quotient 0.75": QUOTIENT,
    "quotient cram 2x2": f"{QUOTIENT} positions",
    "sample nim --heaps 1 --range 1 --count 1": "position",
    "survey 0.77 --upto 9 -o s.jsonl": "games proved conjectured open failed skipped",
    "plot nim 1 -o p.svg": "file",
    "games": "games",
}
DOCS = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))


def test_the_namespace_is_what_the_manual_describes():
    assert set(grundy.__all__) == {*SIGNATURES, "WIN", "GrundyError", "BadInput", "OutOfReach"}
    assert set(grundy.__all__) <= set(re.findall(r"`(?:@?grundy\.)?(\w+)", DOCS))


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments(name):
    parameters = inspect.signature(getattr(grundy, name)).parameters.values()
    positional = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY]
    keywords = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY]
    assert " ".join(positional + ["*"] * bool(keywords) + keywords) == SIGNATURES[name]


def test_what_results_offer():
    nim = grundy.game("nim")
    solution = grundy.solve(nim.at(1))
    offered = {
        f"{SOLVE} drawing_moves position misere compound": solution,
        "component game source to label wins after steps": next(solution.winning_moves()),
        f"{PATTERN} alternatives outcomes p_positions predict certificate": grundy.pattern(nim),
        f"{QUOTIENT} positions": grundy.quotient(nim, 2),
        "P N certainty sum": grundy.count(nim, 1, 1),
        "value exponents tame form": grundy.genus(nim.at(1)),
        "agrees checked counterexample parameters certificate": grundy.check(nim, int, 1),
    }
    for names, result in offered.items():
        assert set(names.split()) <= set(dir(result))
    assert "<td" in solution._repr_html_() and "Bouton" in repr(solution)


@pytest.mark.parametrize("name", COMMANDS)
def test_flags(name):
    options = commands.get_command(None, name).params
    flags = {flag for option in options for flag in option.opts if flag[0] == "-"}
    assert flags == set(FLAGS[name].split())
    assert flags - {"--output", "--verbose"} <= set(re.findall(r"--?[a-z-]+", DOCS))


@pytest.mark.parametrize("line", KEYS)
def test_json_keys(cli, write, line):
    write("g.txt", "a b\nb a\n")
    assert set(cli(f"{line} --json").json) == set(KEYS[line].split())
