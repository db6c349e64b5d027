"""`solve` with a checkpoint, and surveys of searches."""

import json
import struct
import subprocess
import sys
import time
import zlib
from pathlib import Path

import networkx as nx
import pytest
from published import CRAM, NODE_KAYLES_3_BY_N

import grundy
from grundy.engines.boards.search_checkpoint import SearchCheckpoint

BOARD = grundy.game("cram").at("5x7")
GRID = grundy.game("node-kayles").at(nx.grid_2d_graph(3, 16))
SPIDER = grundy.game("node-kayles").at(nx.tadpole_graph(8, 125))


@pytest.fixture
def run(budget_with):
    """Gives a value, and how far its search counted. With `stop`, it is interrupted there."""

    def solve(position, folder, stop=None, **settings):
        counts = [0]

        def progress(task, done, total):
            counts.append(done)
            if stop is not None and done >= stop:
                raise KeyboardInterrupt

        settings = {"threads": 1, "saved_pieces": 1, "solo_expansions": 64} | settings
        budget = budget_with(progress=progress, **settings)
        return grundy.solve(position, checkpoint=folder, budget=budget).value, counts[-1]

    return solve


def the_file(folder):
    (path,) = Path(folder).glob("search-*.bin")
    return path


@pytest.mark.parametrize("position", [BOARD, GRID], ids=["grid", "graph"])
def test_a_search_goes_on_from_an_interruption(run, tmp_path, position):
    value, whole = run(position, None)
    assert value == (CRAM["5x7"] if position is BOARD else NODE_KAYLES_3_BY_N[15])
    with pytest.raises(KeyboardInterrupt):
        run(position, tmp_path, stop=whole // 2)
    again, rest = run(position, tmp_path)
    assert again == value and rest < 0.7 * whole
    assert run(position, tmp_path, threads=2, memory_limit=1 << 26) == (value, 0)


def test_shapes_are_kept_and_a_record_may_end_inside_one(run, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("grundy.engines.boards.shape_search._RECORD_CODES", 1001)
    value, whole = run(SPIDER, None)
    with pytest.raises(KeyboardInterrupt):
        run(SPIDER, tmp_path, stop=whole // 2)
    path = the_file(tmp_path)
    part = path.read_bytes()
    assert run(SPIDER, tmp_path)[0] == value
    full = path.read_bytes()
    assert len(part) < len(full)
    assert run(SPIDER, tmp_path, stop=None, search_work=1e6)[0] == value
    path.write_bytes(full[: len(full) // 2])
    assert run(SPIDER, tmp_path)[0] == value
    assert "cut short" in caplog.text and len(path.read_bytes()) == len(full)


def test_a_large_search_keeps_its_costliest_entries(run, tmp_path, monkeypatch):
    run(BOARD, tmp_path / "all")
    monkeypatch.setattr("grundy.engines.boards.table_keeper._SAVED_ENTRIES", 1)
    _, whole = run(BOARD, tmp_path / "some")
    sizes = [the_file(tmp_path / name).stat().st_size for name in ("all", "some")]
    assert sizes[0] / 20 < sizes[1] < sizes[0] / 3
    value, rest = run(BOARD, tmp_path / "some")
    assert value == CRAM["5x7"] and rest < whole / 10


def test_damage_is_noticed_anywhere(run, tmp_path, caplog):
    board = grundy.game("cram").at("5x5")
    run(board, tmp_path)
    path = the_file(tmp_path)
    good = path.read_bytes()
    places = 0, 4, 8, 24, 28, 31, 48, len(good) // 2, len(good) - 9, len(good) - 1
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in places]
    for data in *flipped, b"", good[:-8], good[:100]:
        caplog.clear()
        path.write_bytes(data)
        assert run(board, tmp_path)[0] == CRAM["5x5"] and "damaged" in caplog.text


def test_another_boards_file_and_a_later_version_are_not_read(run, tmp_path, caplog):
    cram = grundy.game("cram")
    run(cram.at("5x5"), tmp_path / "a")
    run(cram.at("3x7"), tmp_path / "b")
    path = the_file(tmp_path / "a")
    header = path.read_bytes()[:24]
    path.write_bytes(the_file(tmp_path / "b").read_bytes())
    assert run(cram.at("5x5"), tmp_path / "a")[0] == CRAM["5x5"] and "damaged" in caplog.text
    later = header[:4] + struct.pack("<I", 2) + header[8:]
    path.write_bytes(later := later + struct.pack("<I", zlib.crc32(later)))
    with pytest.raises(grundy.BadInput, match="version 2; upgrade"):
        run(cram.at("5x5"), tmp_path / "a")
    assert path.read_bytes() == later


def test_a_folder_has_one_game_and_one_writer(run, tmp_path):
    held = SearchCheckpoint(tmp_path, "cram", 1)
    with pytest.raises(grundy.BadInput, match="another process"):
        run(BOARD, tmp_path)
    held.close()
    with pytest.raises(grundy.BadInput, match="belongs to the searches of cram"):
        run(GRID, tmp_path)
    with pytest.raises(grundy.BadInput, match="belongs to the searches of cram"):
        grundy.table(grundy.game("kayles"), 9, checkpoint=tmp_path)


def test_a_failed_save_does_not_stop_a_search(run, tmp_path, monkeypatch, caplog):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert run(BOARD, tmp_path)[0] == CRAM["5x7"]
    assert "No space left" in caplog.text and not [*tmp_path.glob("*search*")]


@pytest.mark.slow
def test_a_search_resumes_after_a_kill(tmp_path):
    line = "solve cram 5x8 --moves 0 --threads 1 --time-limit 600 --json -v --checkpoint"
    command = [sys.executable, "-m", "grundy", *line.split(), str(tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not [*tmp_path.glob("search-*.bin")]:
            time.sleep(0.01)
        process.kill()
    (draft := tmp_path / ".search-0.bin.1.part").touch()
    rerun = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(rerun.stdout)["value"] == CRAM["5x8"]
    assert "resuming" in rerun.stderr and not draft.exists()


@pytest.mark.slow
def test_solve_keeps_a_table_for_each_game(cli, write):
    line = "solve officers 200 + cram 5x7 + grundys 150"
    saved = cli(f"{line} --checkpoint saved")
    assert (saved.out, saved.err) == (cli(line).out, "")
    assert the_file("saved/game-2").exists()
    assert "resuming" in cli("table officers 200 --checkpoint saved -v").err
    assert "resuming" in cli("solve grundys 150 --checkpoint saved/game-3 -v").err


def test_moves_can_be_asked_for_once_the_folder_is_free(tmp_path):
    position = grundy.game("officers").at(200)
    first, second = (grundy.solve(position, checkpoint=tmp_path) for _ in range(2))
    assert [*first.winning_moves()] == [*second.winning_moves()] != []


@pytest.mark.parametrize(
    "line", ["nim 3", "chomp 4x5", "cram 2x3 --misere", "kayles 3 --compound selective", "r.py:f 9"]
)
def test_a_method_that_keeps_nothing_says_so(cli, write, line):
    write("r.py", "def f(n):\n    return range(n // 2)\n")
    result = cli(f"solve {line} --checkpoint saved")
    assert result.status == 0 and "keeps nothing in a checkpoint" in result.err


def test_a_batch_takes_no_checkpoint(cli):
    assert "--batch" in cli("solve cram --batch - --checkpoint saved").err


def test_a_survey_of_searches_and_tables(cli, write):
    def survey(flags=""):
        summary = cli(f"survey @all.txt -o s.jsonl --workers 1 --json --upto 400 {flags}").json
        lines = map(json.loads, Path("s.jsonl").read_text().splitlines())
        return summary, {line["game"]: line for line in lines}

    graph = 'node-kayles "a path.txt"'
    write("a path.txt", "a b\nb c\n")
    write("all.txt", f"cram 3x4\n{graph}\ncram 9x10\ncram 3y\n0.77\n")
    # Version 1.0 took such a line for the name of a game.
    old = {"game": "cram 3x4", "error": "unknown game", "upto": 400}
    write("s.jsonl", json.dumps(old | {"limits": {"time_limit": None, "memory_limit": None}}))
    assert "give --upto" in cli("survey @all.txt -o s.jsonl").err
    summary, lines = survey()
    assert (summary["proved"], summary["failed"], summary["skipped"]) == (4, 1, 0)
    assert [lines[name]["value"] for name in ("cram 3x4", graph)] == [CRAM["3x4"], 2]
    assert (lines["cram 9x10"]["outcome"], lines["0.77"]["period"]) == ("N", 12)
    assert survey()[0]["skipped"] == 5
    write("a path.txt", "a b\nb c\nc d\n")
    summary, lines = survey("--memory-limit 1G")
    assert (summary["skipped"], lines[graph]["value"]) == (2, 0)
