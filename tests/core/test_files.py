import pytest

from grundy.core.errors import BadInput
from grundy.core.files import lock


def test_a_lock_excludes_the_first_release_s_and_ends_with_its_file(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    with open(tmp_path / "f", "a+b") as ours:
        with open(tmp_path / "f", "a+b") as theirs:
            fcntl.flock(theirs, fcntl.LOCK_EX | fcntl.LOCK_NB)
            with pytest.raises(BadInput, match="another process is writing f"):
                lock(ours, "f")
        lock(ours, "f")
        with open(tmp_path / "f", "a+b") as theirs, pytest.raises(BlockingIOError):
            fcntl.flock(theirs, fcntl.LOCK_EX | fcntl.LOCK_NB)
