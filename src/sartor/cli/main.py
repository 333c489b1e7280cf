"""The `sartor` command."""

import sys
import warnings
from importlib import import_module
from importlib.util import find_spec

import typer

from sartor.cli.console import tell
from sartor.errors import SartorError

COMMANDS = "demo explain inspect fix complete suggest index items edit remove grade train evaluate reproduce serve"

app = typer.Typer(
    help="Score an outfit from photos, see why, and see what to change.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)
for name in COMMANDS.split():
    if find_spec(f"sartor.cli.{name}"):
        app.command(name)(getattr(import_module(f"sartor.cli.{name}"), name))


def main() -> None:
    """Run a command. A user's mistake gives one message and exit status 2."""
    warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {message}")
    try:
        app()
    except (SartorError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
