"""The cache of compiled kernels, tried on a package with one tiny kernel."""

import errno
import importlib
import sys

import pytest
from numba.core import caching, config

from grundy.engines.kernels import jit

KERNEL = """
from grundy.engines.kernels.jit import kernel
from tiny.steps import STEP

@kernel
def add(number):
    return number + STEP
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports the kernel afresh, as a new process would."""
    (tmp_path / "tiny").mkdir()
    for name, text in {"__init__": "", "kernel": KERNEL, "steps": "STEP = 1"}.items():
        (tmp_path / "tiny" / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))

    def forget():
        jit._sources.cache_clear()
        for name in "tiny", "tiny.kernel", "tiny.steps":
            sys.modules.pop(name, None)

    yield lambda: forget() or importlib.import_module("tiny.kernel").add
    forget()


def is_cached(add, number=1, expected=2):
    assert add(number) == expected
    return bool(add.stats.cache_hits)


def flipped(data):
    return data[:2000] + bytes(byte ^ 1 for byte in data[2000:2010]) + data[2010:]


@pytest.mark.parametrize(
    ("ending", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: data[:-20]),
        ("nbc", lambda data: b""),
        ("nbc", flipped),
    ],
)
def test_a_damaged_file_is_written_anew(load, tmp_path, ending, damage):
    assert not is_cached(load())
    (path,) = tmp_path.rglob(f"*.{ending}")
    path.write_bytes(damage(path.read_bytes()))
    assert [is_cached(load()), is_cached(load())] == [False, True]


def test_only_an_edit_to_an_imported_file_compiles_again(load, tmp_path):
    assert not is_cached(load())
    (tmp_path / "tiny" / "other.py").write_text("STEP = 3")
    assert is_cached(load())
    (tmp_path / "tiny" / "steps.py").write_text("STEP = 2")
    assert not is_cached(load(), 1, 3)


def test_a_failed_write_does_no_harm_then_or_later(load, tmp_path, monkeypatch):
    def full_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert not is_cached(load())
    (tmp_path / "tiny" / "steps.py").write_text("STEP = 2")
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", full_disk)
    assert not is_cached(load(), 1, 3)
    # The new index now names the old code.
    assert not is_cached(load(), 1, 3)
