"""Old names, kept until their callers import from `grundy.ir.source`."""

from grundy.ir.source import Opaque as Unsupported
from grundy.ir.source import remember_source

__all__ = ["Unsupported", "remember_source"]
