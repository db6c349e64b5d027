"""The modules beside a rule file belong to that file's folder."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grundy.notation.python_files import load_function

BODY = "    return [n - k for k in STEPS if k <= n]\n"
LAYOUTS = {
    "module": ("from steps import STEPS\ndef f(n):\n", "steps.py"),
    "at call time": ("def f(n):\n    from steps import STEPS\n", "steps.py"),
    "through another": ("from relay import STEPS\ndef f(n):\n", "steps.py"),
    "package": ("import kit.steps\nSTEPS = kit.steps.STEPS\ndef f(n):\n", "kit/steps.py"),
    "relative": ("from kit.relay import STEPS\ndef f(n):\n", "kit/steps.py"),
    "plain folder": ("from data import steps\nSTEPS = steps.STEPS\ndef f(n):\n", "data/steps.py"),
    "shadowing": ("from json import STEPS\ndef f(n):\n", "json.py"),
    "by name": (
        "import importlib\nSTEPS = importlib.import_module('steps').STEPS\ndef f(n):\n",
        "steps.py",
    ),
}


def lay_out(folder, layout, steps):
    head, home = LAYOUTS[layout]
    files = {
        "r.py": head + BODY + "def guess(n):\n    return n % (len(f(9)) + 1)\n",
        "relay.py": "from steps import *",
        "kit/__init__.py": "",
        "kit/relay.py": "from .steps import STEPS",
        home: f"STEPS = {steps}",
    }
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_folders_keep_their_own(cli, write, layout):
    lay_out("a", layout, [1])
    lay_out("b", layout, [1, 2])
    assert cli("solve a/r.py:f 2 + b/r.py:f 2 --json").json["value"] == 2
    assert cli("check a/r.py:f --against a/r.py:guess --upto 9").status == 0
    assert cli("check a/r.py:f --against b/r.py:guess --upto 9").status == 1
    lay_out("a", layout, [2])
    assert cli("solve a/r.py:f 2 + b/r.py:f 2 --json").json["value"] == 3
    assert sys.modules["json"] is json and "steps" not in sys.modules


def test_a_file_named_like_a_library_can_import_it(cli, write):
    write(
        "fractions.py", "import fractions\ndef f(n):\n    return range(int(fractions.Fraction(n)))"
    )
    assert cli("solve fractions.py:f 3 --json").json["value"] == 3


def test_a_checkpoint_follows_a_sibling_and_not_its_place(cli, write):
    for folder, steps, status, said in (
        ("a", [1], 0, ""),
        ("b", [1], 0, "resuming"),
        ("c", [2], 2, "belongs to"),
    ):
        lay_out(folder, "package", steps)
        Path(folder, "r.py").write_text(
            "import kit.steps\ndef f(n):\n    STEPS = kit.steps.STEPS\n" + BODY
        )
        result = cli(f"table {folder}/r.py:f 50 -v --checkpoint saved")
        assert (result.status, said in result.err) == (status, True), result.err


def test_no_thread_sees_a_file_that_is_half_run(write):
    path = write("slow.py", "import time\ntime.sleep(0.1)\ndef f(n):\n    return []\n")
    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(load_function, [str(path)] * 3, "fff"))) == 1
