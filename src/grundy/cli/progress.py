"""The progress bar, on stderr."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


class Bar:
    def __init__(self) -> None:
        self.progress = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self.task = self.progress.add_task("", total=None, count="")
        self.progress.start()

    def show(self, task: str, done: int, total: int | None) -> None:
        count = f"{done:,} of {total:,}" if total else (f"{done:,}" if done else "")
        self.progress.tasks[0].total = total and total + 1  # a stage that ends is not the end
        self.progress.update(self.task, description=task, completed=done, count=count, refresh=True)

    def close(self) -> None:
        self.progress.stop()
