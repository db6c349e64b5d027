"""What a function is made of: a digest that changes with its behaviour, and what it holds."""

import hashlib
from collections.abc import Hashable, Iterator
from io import IOBase

from grundy.core.reach import Walk


def fingerprint(subject: object) -> str:
    """A digest of all the code and data that `subject` reaches, the same in every process.

    Comments, layout and file names do not count. Files that the code opens are not seen.
    """
    digest = hashlib.sha256()
    for _, description in Walk(subject, portable=True):
        digest.update(description)
    return digest.hexdigest()


def snapshot(subject: object) -> Hashable:
    """A value that changes whenever the fingerprint does. It is cheaper, but for this process."""
    return tuple([description for _, description in Walk(subject)])


def can_reach(subject: object, target: object) -> bool:
    """Whether the very object `target` is among what `subject` and its helpers can read."""
    return any(item is target for item, _ in Walk(subject, installed=False))


def one_shot_iterators(subject: object) -> list[str]:
    """The names of the variables, parameters and attributes that hold an iterator."""
    return sorted(
        {
            name
            for item, _ in Walk(subject, installed=False)
            if type(item) is dict
            for name, held in item.items()
            if type(name) is str and _is_one_shot(held)
        }
    )


def _is_one_shot(held: object) -> bool:
    if isinstance(held, list | tuple):
        return any(issubclass(kind, Iterator) for kind in set(map(type, held)))
    if isinstance(held, IOBase):
        return not held.closed and not held.writable()
    return isinstance(held, Iterator) and not hasattr(held, "write")
