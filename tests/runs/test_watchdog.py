import threading

import pytest

import grundy
from grundy.core.compiling import compiling
from grundy.runs.watchdog import Watchdog


@pytest.mark.parametrize("is_compiling", [True, False])
def test_work_that_overruns_is_stopped_unless_a_compiler_is_running(is_compiling):
    begun, released, ended, unharmed = (threading.Event() for _ in range(4))

    def work():
        try:
            begun.set()
            released.wait()
            unharmed.set()
        finally:
            ended.set()

    def compile_something():
        with compiling():
            work()

    watchdog = Watchdog(grundy.Budget(time_limit=0.001))
    with pytest.raises(grundy.OutOfReach, match="time limit"):
        watchdog.run(compile_something if is_compiling else work, begun.wait)
    released.set()
    ended.wait()
    assert unharmed.is_set() == is_compiling
