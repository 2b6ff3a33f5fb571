"""The commands put together, and their errors turned into exit codes."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from campaign import InputError, __version__
from campaign.cli.console import labelled, show_problems
from campaign.cli.process import keep_freed_memory
lazy from campaign.api.process import plugin_files_loaded

COMMANDS = (
    *("demo", "init", "run", "plan", "eval", "compare", "reliability", "curves", "pool", "check"),
    *("judge", "serve", "judgments", "replay", "calibrate", "generate", "agreement", "topics"),
    *("measures", "strategies", "schema"),
)
"""In the order of the help. Each is a function, or a group, in the module of the same name."""
_IN_PYTHON = {"eval": "evaluate"}


def application(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Plan, run and replay TREC-style evaluation campaigns.",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in commands:
        home = _IN_PYTHON.get(name, name)
        command = getattr(import_module(f"{__package__}.{home}"), home)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"campaign {__version__}")
        raise typer.Exit


def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
    plugin: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Python that registers measures, strategies or studies."),
    ] = None,
) -> None:
    keep_freed_memory()
    if plugin:
        context.with_resource(plugin_files_loaded(plugin))


def run_command() -> None:
    named = set(sys.argv[1:2]).intersection(COMMANDS)
    try:
        application(named or COMMANDS)(prog_name="campaign")
    except InputError as error:
        show_problems(error.problems)
        sys.exit(1)
    except (OSError, MemoryError) as error:
        labelled("error", str(error) or "there is not enough memory for this input.")
        sys.exit(1)
