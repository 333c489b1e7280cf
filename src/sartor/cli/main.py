"""The `sartor` command. Each command imports its libraries only when it runs."""

import sys
import warnings
from io import TextIOWrapper

import typer

from sartor.cli.complete import complete
from sartor.cli.console import tell
from sartor.cli.demo import demo
from sartor.cli.edit import edit
from sartor.cli.evaluate import evaluate
from sartor.cli.explain import explain
from sartor.cli.fix import fix
from sartor.cli.grade import grade
from sartor.cli.index import index
from sartor.cli.inspect import inspect
from sartor.cli.items import items
from sartor.cli.remove import remove
from sartor.cli.reproduce import reproduce
from sartor.cli.serve import serve
from sartor.cli.suggest import suggest
from sartor.cli.train import train
from sartor.errors import SartorError

app = typer.Typer(
    help="Score an outfit from photos, see why, and see what to change.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(demo, explain, inspect, fix, complete, suggest, serve),
    *(index, items, edit, remove, grade),
    *(train, evaluate, reproduce),
):
    app.command()(command)


def main() -> None:
    """Run a command. A user's mistake gives one message and exit status 2."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
    try:
        app()
    except (SartorError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
