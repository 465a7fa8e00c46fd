"""The `gazecast` command."""

import io
import logging
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

import gazecast
from gazecast.commands.audit import audit
from gazecast.commands.console import told
from gazecast.commands.demo import demo
from gazecast.commands.explore import explore
from gazecast.commands.fit import fit
from gazecast.commands.fixations import fixations
from gazecast.commands.groups import with_groups
from gazecast.commands.info import info
from gazecast.commands.map import map_level
from gazecast.commands.predict import predict
from gazecast.commands.score import score
from gazecast.commands.search import search
from gazecast.commands.stimuli import stimuli
from gazecast.commands.sweep import sweep
from gazecast.commands.view import view
from gazecast.maps.errors import GazecastError
from gazecast.maps.garbage import collect_seldom

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo,
    "info": info,
    "explore": explore,
    "map": map_level,
    "predict": predict,
    "search": search,
    "view": view,
    "sweep": sweep,
    "stimuli": stimuli,
    "audit": audit,
    "fixations": fixations,
    "score": score,
    "fit": fit,
}
for name, command in COMMANDS.items():
    app.command(name)(with_groups(command))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gazecast {gazecast.__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Predict where a person will look when searching a 3D level for someone.

    World coordinates are metres with Z up, written X,Y,Z.
    """


def main() -> None:
    # As an exception, so that unfinished output is cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Pillow's "Image size" warning speaks of an attack, where gazecast has limits of its own.
    warnings.filterwarnings("ignore", "Image size")
    logging.getLogger("bs4").setLevel(logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    told.clear()
    collect_seldom()
    try:
        app(prog_name="gazecast")
    except (GazecastError, OSError) as error:
        print(f"gazecast: {error}", file=sys.stderr)
        sys.exit(2)
