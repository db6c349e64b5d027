"""Checkpoints and survey files of the first release open whole."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest
from stored import STORED, rules

from grundy.core.first_fingerprint import first_fingerprint

# A rule's first identity was a digest of its bytecode, which only this Python gives again.
same_bytecode = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="stored under 3.11")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path / "stored")
    monkeypatch.chdir(tmp_path / "stored")


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("code", "officers 600"),
        ("misere", "kayles 20 --misere"),
        ("outcomes", "take:squares 300 --of outcomes"),
        pytest.param("rule", "rules.py:steps:extra=12 300", marks=same_bytecode),
        pytest.param("two_coordinates", "rules.py:cut 17,14", marks=same_bytecode),
    ],
)
def test_a_checkpoint_resumes(cli, stored, folder, line):
    size = Path(folder, "cells.bin").stat().st_size
    for _ in "as stored", "as left by this version":
        resumed = cli(f"table {line} --json -v --checkpoint {folder}")
        assert resumed.json == cli(f"table {line} --json").json
        assert "resuming" in resumed.err
        assert Path(folder, "cells.bin").stat().st_size == size


@same_bytecode
def test_the_first_fingerprint_is_as_released():
    digest = first_fingerprint([rules.steps, (None, None), {"extra": 12}])
    label = json.loads((STORED / "rule" / "checkpoint.json").read_text())
    text = f"values rule steps {digest}"
    assert label["identity"] == hashlib.sha256(text.encode()).hexdigest()[:32]


def test_a_survey_file_is_kept(cli, stored):
    def lines():
        return sorted(Path("survey.jsonl").read_text().splitlines())

    before = lines()
    summary = cli("survey @family.txt --upto 400 -o survey.jsonl --json").json
    assert (summary["games"], summary["skipped"]) == (5, 5)
    assert lines() == before
