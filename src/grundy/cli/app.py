"""The group of commands, and how each way of ending becomes an exit status."""

import errno
import io
import os
import stat
import sys
from contextlib import suppress
from importlib import import_module

import click

from grundy import __version__
from grundy.core.advice import FLAGS, spelled
from grundy.core.errors import GrundyError, OutOfReach
from grundy.core.policy import Policy

# Each is a module here, loaded only when it is run.
COMMANDS = (
    "solve", "table", "pattern", "export", "check", "count", "quotient", "sample",
    "survey", "plot", "play", "serve", "games",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "help":
            click.echo(ctx.get_help())
            ctx.exit()
        if cmd_name not in COMMANDS:
            from grundy.notation.spelling import suggestion

            hint = suggestion(cmd_name, COMMANDS) or " (to solve a game: grundy solve nim 3 4 5)"
            raise click.UsageError(f"there is no command {cmd_name!r:.60}{hint}", ctx)
        command: click.Command = import_module(f"grundy.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="grundy %(version)s")
@click.pass_context
def commands(context: click.Context) -> None:
    """Solve impartial games: who wins, the Grundy value, the winning moves, and the law.

    \b
      grundy solve nim 3 4 5
      grundy solve kayles 1e18 + wythoff 3,5
      grundy pattern take:1,3,4
    """
    command = commands.get_command(context, context.invoked_subcommand or "")
    names = {parameter.name for parameter in command.params} if command else set()
    context.with_resource(spelled({name: flag for name, flag in FLAGS.items() if name in names}))


def status_of(error: GrundyError) -> int:
    return 3 if isinstance(error, OutOfReach) else 2


def run(arguments: list[str], policy: Policy | None = None) -> int:
    """Run a command line and return its exit status. `policy` goes on the work's budget."""
    sys.set_int_max_str_digits(0)
    _prepare_output()
    try:
        try:
            with commands.make_context("grundy", arguments or ["--help"], obj=policy) as context:
                return int(commands.invoke(context) or 0)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except GrundyError as error:
        return _fail(str(error), status_of(error))
    except MemoryError:
        return _fail("the machine ran out of memory; a --memory-limit stops the work sooner", 3)
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader has all that it wants. Python must not try the pipe again as it exits.
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return _fail(
            f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}", 3
        )
    except SystemExit as error:
        return _fail(f"a rule or guess called sys.exit({error.code!r:.60}) before it answered", 2)
    except Exception as error:  # Python's own status, 1, would mean a counterexample
        if {"-v", "--verbose"} & set(arguments):
            import traceback

            traceback.print_exc()
        cause = f"{type(error).__name__}: {error!s:.200}"
        return _fail(f"this is a fault of grundy ({cause}); -v shows where, for a report", 3)


def _prepare_output() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            if sys.platform == "win32":
                # A pipe or `>` gets the bytes that -o writes, and not the local code page's.
                encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
                stream.reconfigure(encoding=encoding, newline="\n")
            stream.reconfigure(errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    # Windows says EINVAL. So do its other faults, but those name a file or a code of its own.
    named = error.filename or getattr(error, "winerror", None)
    if sys.platform == "win32" and error.errno == errno.EINVAL and not named:
        with suppress(OSError):
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _fail(message: str, status: int) -> int:
    from grundy.render.printable import printable

    print(f"grundy: {printable(message)}", file=sys.stderr)
    return status
