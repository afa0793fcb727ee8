"""The command line. Each command imports its body when it runs, so that `--help` loads nothing heavy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="A front-line support agent for Slack and Telegram.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

DeskFolder = Annotated[Path, typer.Argument(metavar="DESK", help="The desk's folder.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Print a mistake that the person can put right without a traceback, and exit with status 1."""
    from bot.settings import Mistake
    from tasks.problems import DeskError

    try:
        yield
    except (DeskError, Mistake) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(1) from None


@app.command()
def chat(
    desk: Annotated[Path | None, typer.Argument(metavar="[DESK]", help="The desk's folder, or the demo shop.")] = None,
    user: Annotated[str, typer.Option(help="Who you are: templates see terminal:<user>.")] = "me",
    trace: Annotated[bool, typer.Option("--trace", help="Show what each turn understood and did.")] = False,
) -> None:
    """Talk to a desk in the terminal, also from a pipe."""
    from bot.commands import chat

    with plain_errors():
        chat.run(desk, user, trace)


@app.command()
def serve(desk: DeskFolder) -> None:
    """Run every channel whose setting is present."""
    from bot.commands import serve

    with plain_errors():
        serve.run(desk)
