"""Functions in a user's file: `FILE.py:NAME[:key=value,...]`."""

import re
import sys
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from grundy.core.errors import BadInput, excerpt, user_error
from grundy.engines.native.source import remember_source
from grundy.games.rule import Rule, rule, takes_text
from grundy.notation.positions import read_anything
from grundy.notation.spelling import suggestion
from grundy.notation.text import read_text

_CONSTANTS = {"True": True, "False": False, "None": None}
_numbers = count()


@cache
def _run(path: str, source: str) -> ModuleType:
    module = ModuleType(f"_grundy_rules_{next(_numbers)}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    # As for a script, the modules beside it can be imported.
    if (folder := str(Path(path).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    remember_source(path, source)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise BadInput(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        raise user_error(error, path, "loading the file") from error
    return module


def load_function(path: str, name: str) -> Callable[..., Any]:
    module = _run(path, read_text(path))
    found = vars(module).get(name)
    if not callable(found):
        own = [
            k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__
        ]
        missing = (
            f"has no function {excerpt(name)}" if name else "is not followed by a function's name"
        )
        example = f"{path}:{own[0] if own else 'NAME'}"
        raise BadInput(f"{path} {missing}{suggestion(name, own)}; write it like {example}")
    return found  # type: ignore[no-any-return]


def load_rule(path: str, rest: str) -> Rule:
    name, _, settings = rest.partition(":")
    function = load_function(path, name)
    game = function if isinstance(function, Rule) else rule(function)
    keywords: dict[str, Any] = {}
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
