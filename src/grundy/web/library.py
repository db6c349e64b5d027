"""The games of the page: those built in, and the user's own, as their files stand now."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grundy.core.errors import BadInput, GrundyError
from grundy.core.game import Game
from grundy.core.options import expand
from grundy.core.position import Position
from grundy.core.stalling import patient_options
from grundy.notation.catalogue import CATALOGUE, FAMILIES
from grundy.notation.codes import looks_like_code
from grundy.notation.games import files_of, read_game
from grundy.notation.positions import PositionReader, words_of
from grundy.notation.rule_modules import source_digest

# Starts to try in a rule, which does not say what its positions are.
_TRIED_STARTS = ("5", "3,4", "1,2,3", "2,3,4,5", "4", "3", "1", "1,1", "1,1,1", "2,1")
_TRIED_OPTIONS, _TRIED_VERTICES = 200, 1000


class Source(NamedTuple):
    """A game as the command line named it, and a mark that changes whenever its files do."""

    text: str
    revision: str


def own_names(texts: Sequence[str]) -> dict[str, str]:
    """Each game by its own name or, where another game has that too, as it was typed."""
    names = {text: read_game(text, python=True).name for text in texts}
    return {
        text if [*names.values()].count(name) > 1 or _is_built_in(name) else name: text
        for text, name in names.items()
    }


def _is_built_in(name: str) -> bool:
    with suppress(BadInput):
        return read_game(name, files=False) is not None
    return False


def source_of(text: str) -> Source:
    marks = []
    for path in files_of(text):
        try:
            found = os.stat(path)
            is_code = path.lower().endswith(".py")
            marks.append(source_digest(path) if is_code else f"{found.st_mtime_ns} {found.st_size}")
        except (OSError, BadInput):
            marks.append("unreadable")  # loading it will say why
    return Source(text, hashlib.sha256(" ".join(marks).encode()).hexdigest()[:12])


def quoted(word: str) -> str:
    return f'"{word}"' if word.split() != [word] else word


class Library:
    """A request can name no file but those of `own`. `loaded` is kept from one to the next."""

    def __init__(self, own: Mapping[str, Source], loaded: dict[Source, Game]) -> None:
        self.own, self.loaded = own, loaded
        for outdated in loaded.keys() - set(own.values()):
            del loaded[outdated]
        self.reader = PositionReader(self.game, files=False)

    @property
    def revision(self) -> str:
        return "".join(source.revision for source in self.own.values())

    def game(self, name: str) -> Game:
        if (source := self.own.get(name := name.strip())) is None:
            try:
                return read_game(name, files=False)
            except BadInput as error:
                said = str(error).replace("`grundy games` lists them", "Pick lists them")
                raise BadInput(said) from None
        if source not in self.loaded:
            self.loaded[source] = read_game(source.text, python=True)
            self.loaded[source].name = name
        return self.loaded[source]

    def position(self, name: str, text: str) -> Position:
        """A lone vertex needs no quotes, whatever is in its name."""
        if (game := self.reader.game(name)).space.listed is not None:
            with suppress(BadInput):
                return game.at(text)
        return self.reader.read(name, words_of(text))

    def entries(self) -> Iterator[dict[str, str]]:
        """Each game that can be picked, with a position to start from."""
        for name in self.own:
            yield {"game": name, "position": self.start(name), "rule": self.rule(name)}
        examples = [entry.example for entry in CATALOGUE.values()] + [f[1] for f in FAMILIES]
        for name, _, position in (example.partition(" ") for example in examples):
            with suppress(BadInput):
                if self.game(name).presentation.form != "graph":
                    yield {"game": name, "position": position, "rule": self.rule(name)}

    def rule(self, name: str) -> str:
        """A game's rule in a sentence."""
        if name in self.own:
            with suppress(BadInput):
                said = vars(self.game(name)).get("__doc__") or ""
                return " ".join(said.strip().split("\n\n")[0].split()) or "Your own game."
            return "Your own game."
        head = name.partition(":")[0]
        rules = {form.partition(":")[0]: rule for form, _, rule in FAMILIES}
        rules |= {entry.name: entry.rule for entry in CATALOGUE.values()}
        return rules.get("CODE" if looks_like_code(name) else head, "")

    def start(self, name: str) -> str:
        """A position of one's own game that has a move, or no text if none is found."""
        with suppress(BadInput):
            game = self.game(name)
            vertices = (game.space.listed or ())[:_TRIED_VERTICES]
            tried = [*map(game.presentation.show, vertices)] or [game.presentation.example]
            tried += _TRIED_STARTS if game.presentation.form == "any" else ()
            return next((text for text in tried if self.has_moves(name, text)), "")
        return ""

    def has_moves(self, name: str, text: str) -> bool:
        with suppress(GrundyError):
            game, start = self.position(name, text)[0]
            options = patient_options(game, start, _TRIED_OPTIONS)
            return bool([*islice(expand(options), _TRIED_OPTIONS)])
        return False

    def has_table(self, name: str) -> bool:
        """A rule of one parameter may take tuples or text, and then its table is of nothing."""
        game = self.reader.game(name)
        if name.strip() not in self.own or game.coordinates != 1:
            return game.coordinates is not None
        try:
            next(iter(patient_options(game, 5, _TRIED_OPTIONS)), None)
        except GrundyError as error:
            return not isinstance(error.__cause__, TypeError | AttributeError)
        return True
