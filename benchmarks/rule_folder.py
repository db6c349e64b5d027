"""How many of a folder's rules get a proved law of their outcomes, each as a whole process.

    python -m benchmarks.rule_folder FOLDER [--function game] [--most N] [--jobs K] [-o FILE]

Each subfolder is a family. With -o, a line is kept for each file, and a rerun goes on from there.
"""

import argparse
import json
import os
import random
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

from benchmarks.timing import GRUNDY, header, row

_PATIENCE = 60


def measure(path, function):
    command = [*GRUNDY, "pattern", f"{path}:{function}", "--of", "outcomes", "--json"]
    command += ["--threads", "1", "--time-limit", str(_PATIENCE)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    times = {"seconds": time.perf_counter() - started, "processor": usage.ru_utime + usage.ru_stime}
    answer = {"error": printed} if status else json.loads(printed.splitlines()[-1])
    return {"file": str(path), **times, **answer}


def share(lines, *certainties):
    return mean(line.get("certainty") in certainties for line in lines)


def summary(name, lines):
    seconds = [line["seconds"] for line in lines]
    found, proved = share(lines, "proved", "conjectured"), share(lines, "proved")
    row(name, len(lines), f"{found:.1%}", f"{proved:.1%}", median(seconds), max(seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--function", default="game", help="the rule's name in each file")
    parser.add_argument("--most", type=int, help="draw this many files from each family")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    parser.add_argument("-o", "--output", type=Path, default=Path(os.devnull))
    arguments = parser.parse_args()

    families = defaultdict(list)
    for path in sorted(arguments.folder.rglob("*.py")):
        families[path.parent.name].append(path)
    for paths in families.values():
        random.Random(0).shuffle(paths)
        del paths[arguments.most or len(paths) :]

    with arguments.output.open("a+") as kept, ThreadPoolExecutor(arguments.jobs) as pool:
        kept.seek(0)
        lines = {line["file"]: line for line in map(json.loads, kept)}
        waiting = [p for paths in families.values() for p in paths if str(p) not in lines]
        random.Random(0).shuffle(waiting)  # so that a run cut short is a fair sample
        for line in pool.map(lambda path: measure(path, arguments.function), waiting):
            lines[line["file"]] = line
            print(json.dumps(line), file=kept, flush=True)

    results = {name: [lines[str(path)] for path in paths] for name, paths in families.items()}
    header("family", "games", "found", "proved", "median, s", "longest, s")
    for name, own in results.items():
        summary(name, own)
    summary("all", [line for own in results.values() for line in own])
    over_families = mean(share(own, "proved") for own in results.values())
    print(f"\nProved, as a mean over the families: {over_families:.1%}")


if __name__ == "__main__":
    main()
