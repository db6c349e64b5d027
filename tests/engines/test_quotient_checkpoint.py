import json
import subprocess
import sys
import time
import zlib

import pytest
from quotient_checker import verify_octal

import grundy
from grundy.core.policy import Policy

KEYS = ("order", "table", "P", "pretending", "period", "checked_to")


def figures(result):
    return [result.json[key] for key in KEYS]


def rewrite(folder, change):
    """Change what was saved, and give it a checksum that fits."""
    content = json.loads((path := folder / "quotient.json").read_text())
    del content["checksum"]
    change(content)
    checksum = zlib.crc32(json.dumps(content, sort_keys=True).encode())
    path.write_text(json.dumps(content | {"checksum": checksum}))


def test_short_runs_add_up_to_the_whole(cli, tmp_path):
    line, runs, candidates = f"quotient 0.15 --json --checkpoint {tmp_path}", 0, 0
    while (result := cli(line, policy=Policy(table_work=2.5e7))).json["stopped"]:
        candidates += bool(json.loads((tmp_path / "quotient.json").read_text())["candidate"])
        assert (runs := runs + 1) < 20
    assert candidates and figures(result) == figures(cli("quotient 0.15 --json"))
    saved = (tmp_path / "quotient.json").read_bytes()
    assert figures(cli(line, "--upto", 9)) == figures(cli("quotient 0.15 --json --upto 9"))
    assert (tmp_path / "quotient.json").read_bytes() == saved


def test_positions_and_rules_resume(tmp_path, caplog):
    caplog.set_level("INFO", "grundy")
    for place, arguments in enumerate([(grundy.game("cram").at("2x4"),), (grundy.game("nim"), 6)]):
        first, again = (grundy.quotient(*arguments, checkpoint=tmp_path / str(place)) for _ in "12")
        assert (first.table, first.pretending) == (again.table, again.pretending)
    assert caplog.text.count("resuming") == 2 and "damaged" not in caplog.text


@pytest.mark.parametrize(
    "change",
    [
        lambda stored: stored["losing"].__setitem__(2, 1),
        lambda stored: stored["losing"].__setitem__(0, 1),
        lambda stored: stored["classes"].__setitem__(7, 1),
        lambda stored: stored["classes"].__setitem__(0, 1),
        lambda stored: stored["classes"].__setitem__(3, 10**9),
        lambda stored: stored["actions"][1].__setitem__(9, 3),
        lambda stored: stored["actions"].pop(),
        lambda stored: stored["actions"][0].pop(),
        lambda stored: stored.update(losing=[]),
        lambda stored: stored.update(actions="abc"),
        lambda stored: stored.pop("classes"),
    ],
)
def test_what_is_loaded_is_checked_again(cli, tmp_path, change):
    line = f"quotient 0.123 --json --checkpoint {tmp_path}"
    expected = figures(cli(line))
    rewrite(tmp_path, lambda content: change(content["verified"]))
    result = cli(line)
    assert figures(result) == expected and "damaged" in result.err
    assert not cli(line).err


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe", b'{"version": 1, "form'])
def test_a_damaged_file_is_written_anew(cli, tmp_path, content):
    (tmp_path / "quotient.json").write_bytes(content)
    result = cli(f"quotient 0.75 --json --checkpoint {tmp_path}")
    assert result.json["order"] == 8 and "damaged" in result.err


def test_another_game_or_a_later_version_is_refused(cli, tmp_path):
    cli(f"quotient 0.75 --checkpoint {tmp_path}")
    other = cli(f"quotient 0.77 --checkpoint {tmp_path}")
    assert other.status == 2 and "belongs to the misère quotient of 0.75" in other.err
    rewrite(tmp_path, lambda content: content.update(version=2))
    assert "upgrade grundy" in cli(f"quotient 0.75 --checkpoint {tmp_path}").err


@pytest.mark.slow
def test_a_killed_run_resumes(cli, tmp_path):
    line = f"quotient 0.07 --upto 40 --json --checkpoint {tmp_path}"
    with subprocess.Popen([sys.executable, "-m", "grundy", *line.split()]) as run:
        try:
            while not (tmp_path / "quotient.json").exists():
                assert run.poll() is None
                time.sleep(0.05)
            assert "another process is writing" in cli(line).err
        finally:
            run.kill()
    result = cli(line.replace("40", "26"), "-v")
    assert result.json["order"] == 144 and "resuming" in result.err
    verify_octal("0.07", result.json)
