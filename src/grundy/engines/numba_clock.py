"""Runs the compile clock whenever Numba compiles a kernel or reads one from its cache."""

from grundy.core.compiling import compiling

with compiling():
    from numba.core import event


class _Listener(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        compiling().__enter__()

    def on_end(self, _: object) -> None:
        compiling().__exit__()


event.register("numba:compiler_lock", _Listener())
