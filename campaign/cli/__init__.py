"""The command line. Each command imports its work when it runs, so that start-up stays quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from campaign import __version__
from campaign.cli import (
    agreement,
    calibrate,
    check,
    compare,
    curves,
    demo,
    evaluate,
    generate,
    init,
    judge,
    judgments,
    measures,
    plan,
    pool,
    reliability,
    replay,
    run,
    schema,
    serve,
    strategies,
    topics,
)
from campaign.cli.console import labelled, show_problems
from campaign.core.problems import InputError

# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in bytes.
_MALLOC_SETTINGS = {-1: 1 << 30, -2: 1 << 26, -3: 1 << 30}

app = typer.Typer(
    help="Plan, run and replay TREC-style evaluation campaigns.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("demo")(demo.demo)
app.command("init")(init.init)
app.command("run")(run.run)
app.command("plan")(plan.plan)
app.command("eval")(evaluate.evaluate)
app.command("compare")(compare.compare)
app.command("reliability")(reliability.reliability)
app.command("curves")(curves.curves)
app.command("pool")(pool.pool)
app.command("check")(check.check)
app.command("judge")(judge.judge)
app.command("serve")(serve.serve)
app.add_typer(judgments.app, name="judgments")
app.command("replay")(replay.replay)
app.command("calibrate")(calibrate.calibrate)
app.command("generate")(generate.generate)
app.command("agreement")(agreement.agreement)
app.command("topics")(topics.topics)
app.command("measures")(measures.measures)
app.command("strategies")(strategies.strategies)
app.command("schema")(schema.schema)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"campaign {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
    plugin: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Python that registers your measures or strategies."),
    ] = None,
) -> None:
    _keep_freed_memory()
    for path in plugin or []:
        from campaign.pipeline.extensions import load_plugin

        load_plugin(path)


def _keep_freed_memory() -> None:
    """glibc hands each large array back to the system, and the next then faults in every page."""
    import ctypes
    import platform

    if platform.libc_ver()[0] == "glibc":
        for setting, size in _MALLOC_SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, size)


def main() -> None:
    # The work is already spread over threads, and idle BLAS threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Collecting garbage during the imports, and at exit, is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="campaign")
    except InputError as error:
        show_problems(error.problems)
        sys.exit(1)
    except (OSError, MemoryError) as error:
        labelled("error", str(error) or "there is not enough memory for this input.")
        sys.exit(1)
