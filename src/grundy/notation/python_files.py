"""Functions in a user's file: `FILE.py:NAME[:key=value,...]`."""

import re
from collections.abc import Callable

from grundy.core.errors import BadInput, excerpt
from grundy.games.rule import Rule, rule, takes_text
from grundy.notation.numbers import read_anything
from grundy.notation.rule_modules import run_file
from grundy.notation.spelling import suggestion

_CONSTANTS = {"True": True, "False": False, "None": None}


def load_function(path: str, name: str) -> Callable[..., object]:
    module = run_file(path)
    found: object = vars(module).get(name)
    if not callable(found):
        own = [
            k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__
        ]
        missing = (
            f"has no function {excerpt(name)}" if name else "is not followed by a function's name"
        )
        example = f"{path}:{own[0] if own else 'NAME'}"
        raise BadInput(f"{path} {missing}{suggestion(name, own)}; write it like {example}")
    return found


def load_rule(path: str, rest: str) -> Rule:
    name, _, settings = rest.partition(":")
    function = load_function(path, name)
    game = function if isinstance(function, Rule) else rule(function)
    keywords: dict[str, object] = {}
    for setting in re.split(r"[,:](?=\s*\w+\s*=)", settings) if settings else ():
        key, equals, text = map(str.strip, setting.partition("="))
        if not equals:
            raise BadInput(
                f"can't read the setting {excerpt(setting)}; write it like {name}:lo=2,hi=5"
            )
        if key in game.own and takes_text(game.own[key]):
            keywords[key] = text
        else:
            keywords[key] = _CONSTANTS[text] if text in _CONSTANTS else read_anything(text)
    return game.using(**keywords) if keywords else game
