"""The `bugcast` command. A subcommand's code is imported only when it runs."""

import gc
import io
import os
import sys
import traceback
from importlib import import_module

import click

from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.memory import RARE_COLLECTION
from bugcast.support.text import printable

_COMMANDS = {
    "rank": ("bugcast.commands.rank", "Rank files or methods by expected bug fixes per line."),
    "explain": ("bugcast.commands.explain", "Say why a file or method has its risk."),
    "check": ("bugcast_hooks.command", "Rank the files of a change, for review or as a gate."),
    "audit": ("bugcast_hooks.audit", "Find the copies that past fixes missed."),
    "metrics": ("bugcast.commands.metrics", "Export the metrics of each class or method."),
    "status": ("bugcast.commands.status", "Show what bugcast sees in this repository."),
    "server": ("bugcast_server.command", "Run the language server."),
    "backtest": ("bugcast_training.backtest.command", "See how bugcast would have done on past dates."),
    "train": ("bugcast_training.train_command", "Teach a model the history of your repositories."),
    "study": ("bugcast_training.studies.command", "Reproduce the CNN-MLP and DNN-17 papers."),
}
_BAD_INPUT, _OUR_BUG, _INTERRUPTED, _CLOSED_PIPE = 2, 3, 130, 141


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(_COMMANDS[cmd_name][0]).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bugcast")
def _bugcast() -> None:
    """Tell where the next bugs in a Java repository will be, and why."""


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit code."""
    try:
        with os_errors_explained():
            with _bugcast.make_context("bugcast", arguments) as context:
                _bugcast.invoke(context)
            _flush_output()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT
    except click.ClickException as error:
        return _refuse(" ".join(error.format_message().split()))
    except BugcastError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten_output()
        return _CLOSED_PIPE
    except Exception:
        traceback.print_exc()
        print("bugcast: this is a bug in bugcast; please report it with the lines above", file=sys.stderr)
        return _OUR_BUG
    return 0


def _flush_output() -> None:
    if not sys.stdout.closed:  # The language server closes it.
        sys.stdout.flush()


def _drop_unwritten_output() -> None:
    """Python would try again to write it as it exits, and then complain and change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(message: str) -> int:
    try:
        _flush_output()
    except OSError:
        _drop_unwritten_output()
    print(f"bugcast: {printable(message)}", file=sys.stderr)
    return _BAD_INPUT


def main() -> None:
    if sys.argv[1:2] not in (["train"], ["study"]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would only spin beside ours.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"  # Windows would run a git.exe that is in the repository.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="", write_through=False)
    gc.set_threshold(*RARE_COLLECTION)
    code = run(sys.argv[1:])
    gc.freeze()  # Python would walk over every object as it exits.
    sys.exit(code)
