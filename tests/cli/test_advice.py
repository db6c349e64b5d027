"""Advice names only what the asker can set, in the asker's own spelling."""

import ast
import re
from pathlib import Path

import pytest

import grundy
from grundy.cli.app import commands
from grundy.core.advice import spelled
from grundy.core.errors import LimitMet
from grundy.engines.rules import slowness

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
SOURCE = Path(grundy.__file__).parent
# These speak only on the command line.
FRONT_ENDS = "cli/", "core/advice.py", "render/answers.py", "web/server.py"


def test_only_front_ends_name_flags():
    for path in SOURCE.rglob("*.py"):
        name, source = path.relative_to(SOURCE).as_posix(), path.read_text("utf-8")
        if not name.startswith(FRONT_ENDS) and FLAG.search(source):
            nodes = (node for node in ast.walk(ast.parse(source)) if type(node) is ast.Constant)
            assert not [n.value for n in nodes if FLAG.search(str(n.value))], name


@pytest.mark.parametrize(
    ("line", "advised"),
    [
        ("solve officers 1e18 --proved --upto 999", {"--upto", "--proved"}),
        ("count fibonacci-nim --heaps 2 --sizes 5,1e9", set()),
        ("table 0.6 1e8 --memory-limit 50M", {"--memory-limit"}),
        ("table 0.6 1e15", set()),
        ("sample nim --heaps 1 --range 1..9 --count 2", {"--range", "--heaps"}),
    ],
)
def test_a_command_advises_its_own_flags(cli, line, advised):
    result = cli(line)
    own = {flag for p in commands.get_command(None, line.split()[0]).params for flag in p.opts}
    assert result.status == 3 and advised <= set(FLAG.findall(result.err)) <= own


def refusal(question, *arguments, **keywords):
    with pytest.raises(grundy.OutOfReach) as error:
        question(*arguments, **keywords)
    return str(error.value)


def test_python_is_advised_keywords_and_the_page_nothing():
    far = grundy.game("officers").at(10**18)
    said = refusal(grundy.solve, far, proved=True, upto=999)
    assert said.endswith("upto= goes further, and without proved=True a conjecture may answer")
    with spelled({}):
        bare = refusal(grundy.solve, far, proved=True, upto=999)
    assert said.startswith(bare + ". A larger")
    said = refusal(grundy.count, grundy.game("fibonacci-nim"), 2, sizes=[5, 10**9])
    assert not re.search("upto|of=|--", said)


def test_no_larger_limit_is_advised_beyond_the_machine():
    with pytest.raises(LimitMet, match=r"this machine has only [\d.]+ .iB$"):
        grundy.Budget().require(1 << 55, "the table")


def test_a_descent_shows_its_progress():
    seen = []
    budget = grundy.Budget(progress=lambda task, done, total: seen.append((task, done)))
    chain = grundy.rule(lambda text: [str(int(text) - 1)] * (text != "0"))
    assert grundy.solve(chain.at("50001"), budget=budget).value == 1
    assert max(done for task, done in seen if task == "searching") > 10_000


RULES = """
def digits(n):
    return [n - int(digit) for digit in str(n) if digit != "0"]

def plain(n):
    return range(n // 2, n)

def overflowing(n):
    return [n - 1] if n * 2**40 * (n + 2**30) % 7 else []
"""


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("digits", 100_000, r"str.*\(line 3\)"),
        ("overflowing", 100_000, "overflows 64 bits"),
        ("digits", 100, None),
        ("plain", 100_000, None),
    ],
)
def test_a_slow_rule_says_why_once(cli, write, monkeypatch, name, size, cause):
    monkeypatch.setattr(slowness, "_NOTICEABLE", 10**8)
    result = cli(f"table {write('r.py', RULES)}:{name} {size} --json")
    said = f"grundy: {name} runs slowly, in Python, because .*{cause}.*\n" if cause else ""
    assert result.status == 0 and re.fullmatch(said, result.err)
