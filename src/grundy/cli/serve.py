import click

from grundy.cli import options
from grundy.core.budget import Budget
from grundy.core.errors import needs_extra


@click.command("serve")
@click.argument("games", nargs=-1, metavar="[FILE.py:NAME | graph:FILE]...")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", help="The default is this machine only.")
@click.option("--time-limit", type=options.SECONDS, default="10", help="For each request.")
@click.option("--memory-limit", type=options.BYTES, default="512M", help="For each request.")
def command(
    games: tuple[str, ...], port: int, host: str, time_limit: float, memory_limit: int
) -> None:
    """Explore and play games on a local web page.

    Your own rules and graphs appear there only if they are named here.
    """
    with needs_extra("web", "the page"):
        from grundy.web.server import serve
    from grundy.web.workers import Settings

    Budget(time_limit=time_limit, memory_limit=memory_limit)
    settings = Settings(games, time_limit, memory_limit)
    serve(settings, host, port, lambda address: click.echo(f"Open {address} (Ctrl-C stops it)"))
