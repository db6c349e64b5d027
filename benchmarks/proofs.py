"""Rules solved far beyond any table, each as a whole process."""

import json

from benchmarks import law_rules, paper_rules
from benchmarks.timing import GRUNDY, best, header, process, row

BIG = 10**18
PAPERS = {
    "cows:k=1": BIG,
    "cows:k=1e9": BIG,
    "castles:x=1,y=3,z=4": f"{BIG},0",
    "stepper:k=2": f"{BIG},{BIG + 5}",
    "stepper:k=1e8": "999999999,1e9",
    "welter": f"{BIG},5,12",
    "cn42": f"{BIG},5,{BIG},7",
    "greedy": f"{BIG},{BIG},7",
    "end_nim": f"{BIG},7,{BIG}",
    "take_between:lo=1e6,hi=1e9": BIG,
    "few_digits:k=6": BIG,
    "octal_127": BIG,
    "to_divisor": BIG,
    "to_coprime": BIG,
    "i_mark": BIG,
    "max_nim_sqrt": 10**12 + 12345,
    "banned": BIG,
    "traps": BIG,
}


def cases():
    for name, (rule, of) in law_rules.RULES.items():
        numbers = [BIG + 7 * n * n for n in range(rule.coordinates)]
        position = f"{BIG},1" if name == "no_repeat" else ",".join(map(str, numbers))
        yield name, [f"{law_rules.__file__}:{name}", position, "--of", of]
    for name, position in PAPERS.items():
        yield name, [f"{paper_rules.__file__}:{name}", str(position)]


def main():
    header("rule", "certainty", "method", "seconds")
    for name, arguments in cases():
        command = process(*GRUNDY, "solve", *arguments, "--moves", "0", "--json")
        ((seconds, output),) = best(command, rounds=1)
        answer = json.loads(output)
        row(f"`{name}`", answer["certainty"], answer["method"], seconds)
