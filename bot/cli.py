"""The command line. Each command imports its body when it runs, so that `--help` loads nothing heavy."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer(
    help="A front-line support agent for Slack and Telegram.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "terminal_width": 120},
)

DeskFolder = Annotated[Path, typer.Argument(metavar="DESK", help="The desk's folder.")]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Print a mistake that the person can put right without a traceback, and exit with status 1."""
    from bot.mistake import Mistake
    from tasks.problems import DeskError

    try:
        yield
    except (DeskError, Mistake) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(1) from None


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"frontdesk {version('frontdesk')}")
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    for stream in sys.stdout, sys.stderr:  # a pipe on Windows, or a bare locale, lacks most of what people write
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@app.command()
def chat(
    desk: Annotated[Path | None, typer.Argument(metavar="DESK", help="The desk's folder, or the demo shop.")] = None,
    user: Annotated[str, typer.Option(help="Who you are: templates see terminal:<user>.")] = "me",
    account: Annotated[str | None, typer.Option(help="Link yourself to this account, as user.account.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show what each turn understood and did.")] = False,
) -> None:
    """Talk to a desk in the terminal, also from a pipe."""
    from bot.commands import chat

    with plain_errors():
        chat.run(desk, user, account, trace)


@app.command()
def serve(desk: DeskFolder) -> None:
    """Run every channel whose setting is present."""
    from bot.commands import serve

    with plain_errors():
        serve.run(desk)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the new desk.")],
    template: Annotated[str, typer.Option(help="shop, helpdesk or minimal.")] = "shop",
) -> None:
    """Start a desk from a working, commented one. Nothing is overwritten."""
    from bot.commands import init

    with plain_errors():
        init.run(folder, template)


@app.command()
def check(
    desk: DeskFolder,
    live: Annotated[bool, typer.Option("--live", help="Also try the tokens, staff channels, calls and model.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    request: Annotated[str | None, typer.Option(metavar="TASK", help="Print what this task would send.")] = None,
    values: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="For --request.")] = None,
) -> None:
    """Report every mistake in a desk, with its file, line and fix."""
    from bot.commands import check

    if values and not request:
        raise typer.BadParameter("--set goes with --request TASK.")
    with plain_errors():
        if request:
            check.show_request(desk, request, values or [])
        elif not check.run(desk, live, strict):
            raise typer.Exit(1)


@app.command()
def test(
    desk: DeskFolder,
    names: Annotated[list[str] | None, typer.Argument(metavar="TEST", help="Only these files' tests.")] = None,
    repeat: Annotated[int, typer.Option(min=1, metavar="N", help="Run each test this many times.")] = 1,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="In place of FRONTDESK_MODEL.")] = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Use the embedded decider.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the results as JUnit XML.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the transcripts of passing tests too.")] = False,
) -> None:
    """Run a desk's conversation tests, with canned calls. The exit status is 1 unless all pass."""
    from bot.commands import test

    if model and no_model:
        raise typer.BadParameter("Give --model or --no-model, not both.")
    options = test.Options(names or [], repeat, "" if no_model else model, junit, show)
    with plain_errors():
        raise typer.Exit(0 if test.run(desk, options) else 1)


Days = Annotated[int | None, typer.Option(min=1, max=36_500, metavar="N", help="Only the last N days.")]


@app.command(context_settings={"ignore_unknown_options": True})  # an id may start with a dash
def log(
    desk: DeskFolder,
    which: Annotated[
        str | None, typer.Argument(metavar="ID", help="A conversation, a write's reference, or `last`.")
    ] = None,
    user: Annotated[str | None, typer.Option(metavar="ID", help="Only this person's, such as telegram:42.")] = None,
    days: Days = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most N. A list stops at 20.")] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Export: one line of JSON a conversation.")] = False,
    save_test: Annotated[str | None, typer.Option(metavar="NAME", help="Save it as tests/NAME.yaml.")] = None,
) -> None:
    """List conversations, or tell the story of one."""
    from bot.commands import log

    if save_test is not None and (jsonl or not which):
        raise typer.BadParameter("--save-test goes with one conversation's ID, and without --jsonl.")
    with plain_errors():
        log.run(desk, log.Options(which, user, days, limit, jsonl, save_test))


@app.command()
def report(
    desk: DeskFolder,
    days: Days = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save it as one page, with charts.")] = None,
) -> None:
    """Count what people asked for, how it ended, and which articles are missing."""
    from bot.commands import report

    with plain_errors():
        report.run(desk, days, html)


DocumentDesk = Annotated[Path | None, typer.Option("--desk", help="The desk's folder, or the bundled document tasks.")]
Day = Annotated[
    datetime | None, typer.Option("--date", formats=["%Y-%m-%d"], help='What "today" means, in place of the real date.')
]


@app.command()
def extract(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Files, folders, or - for a pipe.")
    ] = None,
    desk: DocumentDesk = None,
    task: Annotated[str | None, typer.Option(help="NAME or NAME@VERSION, in place of classifying each text.")] = None,
    all_versions: Annotated[bool, typer.Option("--all-versions", help="A line for each version of the task.")] = False,
    column: Annotated[str | None, typer.Option(help="The column or JSON key that holds the text.")] = None,
    input_format: Annotated[Literal["text", "csv", "jsonl"] | None, typer.Option(help="If no suffix tells it.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file, in place of standard output.")] = None,
    format: Annotated[Literal["jsonl", "csv"] | None, typer.Option(help="JSON Lines, unless --output is .csv.")] = None,
    day: Day = None,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Model calls at one time.")] = 8,
    resume: Annotated[bool, typer.Option("--resume", help="Keep what an earlier run to --output finished.")] = False,
) -> None:
    """Turn documents into checked records, one line each. The exit status is 1 if any failed."""
    from bot.commands import extract

    date = day.date() if day else None
    options = extract.Options(
        paths or [], desk, task, all_versions, column, input_format, output, format, date, concurrency, resume
    )
    with plain_errors():
        raise typer.Exit(0 if extract.run(options) else 1)


@app.command()
def run(
    name: Annotated[str, typer.Argument(help="The pipeline.")],
    given: Annotated[str, typer.Argument(metavar="INPUT", help="A file, - for a pipe, or the text itself.")],
    desk: DocumentDesk = None,
    day: Day = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Redo the steps that a failed run finished.")] = False,
) -> None:
    """Run a pipeline and print its result as JSON."""
    from bot.commands import run

    with plain_errors():
        raise typer.Exit(0 if run.run(desk, name, given, day.date() if day else None, fresh) else 1)


@app.command()
def route(
    desk: DeskFolder,
    audience: Annotated[str | None, typer.Option(help="Route for this audience, not the terminal's.")] = None,
    score: Annotated[Path | None, typer.Option(metavar="CSV", help="Score a file with columns text and label.")] = None,
) -> None:
    """Print what the embedded decider makes of each line of standard input."""
    from bot.commands import route

    with plain_errors():
        route.run(desk, audience, score)


@app.command()
def resolve(
    desk: DeskFolder,
    write: Annotated[str | None, typer.Argument(metavar="ID", help="The write. Without it, they are listed.")] = None,
    went_through: Annotated[bool, typer.Option("--went-through", help="It happened: tell the person.")] = False,
    send_again: Annotated[bool, typer.Option("--send-again", help="It did not: recheck it and send it.")] = False,
) -> None:
    """List or settle the writes whose outcome is unknown."""
    from bot.commands import upkeep

    with plain_errors():
        upkeep.resolve(desk, write, went_through, send_again)


@app.command()
def forget(
    desk: DeskFolder, user: Annotated[str, typer.Argument(help="The person's id, such as telegram:42.")]
) -> None:
    """Erase all that is stored about a person."""
    from bot.commands import upkeep

    with plain_errors():
        upkeep.forget(desk, user)


@app.command()
def backup(
    desk: DeskFolder, file: Annotated[Path, typer.Argument(help="The new file, or a folder for a dated one.")] = Path()
) -> None:
    """Copy the SQLite database, even while it is in use."""
    from bot.commands import upkeep

    with plain_errors():
        upkeep.backup(desk, file)


@app.command()
def move_to_postgres(desk: DeskFolder, url: Annotated[str, typer.Argument(help="An empty database's URL.")]) -> None:
    """Copy the SQLite database into PostgreSQL."""
    from bot.commands import upkeep

    with plain_errors():
        upkeep.move_to_postgres(desk, url)
