"""Options and steps that several commands share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from roadjury.api import reading
from roadjury.api.method import RANGES, Method, choose_method
from roadjury.cli.app import REFUSED
from roadjury.engine.errors import InputError
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.panel.panel import Panel
from roadjury.engine.progress import Progress
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.export.outputs import check_outputs

Result = TypeVar("Result")
Command = Callable[..., None]
PATH = click.Path(path_type=Path)
_METHOD = "roadjury.method"


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = super().convert(value, param, ctx)
        if number != number:
            self.fail("NaN is not a number.", param, ctx)
        return number


trips_argument = click.argument("trips", nargs=-1, required=True, type=PATH, metavar="TRIP...")
out_folder_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Folder to write to.",
)
out_file_option = click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="File to write."
)


class RatingsCommand(click.Command):
    """For commands with `jury_options`: lets `--ratings` take every file up to the next option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words: list[str] = []
        for word in args:
            if words[-2:-1] == ["--ratings"] and not word.startswith("-"):
                words.append("--ratings")
            words.append(word)
        return super().parse_args(ctx, words)


def read_options(command: Command) -> Command:
    """Adds --column, --dbc and --all-tracks, and passes `options: ReadOptions`."""

    @click.option("--column", multiple=True, metavar="ROLE=NAME[:UNIT]", help="Say what a column holds.")
    @click.option("--dbc", multiple=True, type=PATH, metavar="FILE", help="Database that decodes raw CAN.")
    @click.option("--all-tracks", is_flag=True, help="Every vehicle of a scene, not only its subject.")
    @wraps(command)
    def wrapper(column: tuple[str, ...], dbc: tuple[Path, ...], all_tracks: bool, **rest: Any) -> None:
        from roadjury.engine.trips.options import parse_column_choice

        try:
            columns = dict(parse_column_choice(text) for text in column)
        except InputError as error:
            raise click.BadParameter(str(error), param_hint="--column") from error
        command(options=ReadOptions(columns, tuple(path.absolute() for path in dbc), all_tracks), **rest)

    return wrapper


def measure_options(command: Command) -> Command:
    """Adds --filter, --window and --step, and passes `settings`. Put it under `jury_options`."""

    @click.option("--filter", type=click.Choice([str(f) for f in Filter]), help="[default: smoother]")
    @click.option(
        "--window", type=_Number(*RANGES["window_s"]), metavar="SECONDS", help="Window length. [default: 5]"
    )
    @click.option(
        "--step", type=_Number(*RANGES["step_s"]), metavar="SECONDS", help="[default: the window length]"
    )
    @wraps(command)
    def wrapper(filter: str | None, window: float | None, step: float | None, **rest: Any) -> None:
        command(settings=current_method().settings, **rest)

    return wrapper


def jury_options(command: Command) -> Command:
    """Adds the options that choose profile, rules and limit, and passes `jury`. Use `cls=RatingsCommand`."""

    @click.option("--profile", metavar="P", help="road, published or a file. [default: the study's, or road]")
    @click.option("--study", type=PATH, metavar="FILE", help="Use this study's rules and settings.")
    @click.option(
        "--ratings", multiple=True, type=PATH, metavar="FILE...", help="Use these ratings' consensus."
    )
    @click.option("--rules", type=PATH, metavar="FILE", help="Use this rules.json, with its profile.")
    @click.option(
        "--speed-limit",
        type=_Number(*RANGES["speed_limit_kmh"]),
        metavar="KMH",
        help="For logs that give no limit.",
    )
    @wraps(command)
    def wrapper(
        profile: str | None,
        study: Path | None,
        ratings: tuple[Path, ...],
        rules: Path | None,
        speed_limit: float | None,
        **rest: Any,
    ) -> None:
        if ratings and (study or rules):
            raise click.UsageError("--ratings cannot go with --study or --rules.")
        method = click.get_current_context().meta[_METHOD] = choose_method(
            profile=profile,
            study=study,
            ratings=ratings,
            rules=rules,
            speed_limit_kmh=speed_limit,
            filter=rest.get("filter"),
            window_s=rest.get("window"),
            step_s=rest.get("step"),
        )
        command(jury=method.jury, **rest)

    return wrapper


def current_method() -> Method:
    """The method that the options of `jury_options` and `measure_options` chose."""
    return click.get_current_context().meta[_METHOD]


def current_panel() -> Panel | None:
    """The single experts' ratings behind --study or --ratings."""
    return current_method().panel


def protect_inputs(*outputs: Path) -> None:
    """Stops the command if an output would replace a file that it was given, a study, a pack or a log."""
    parameters = dict(click.get_current_context().params)
    del parameters["out"]
    values = [each for value in parameters.values() for each in (value if type(value) is tuple else [value])]
    profile = parameters.get("profile")
    check_outputs(
        outputs, [*(v for v in values if isinstance(v, Path)), *([Path(profile)] if profile else [])]
    )


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Shown on a terminal only."""
    steps = 1000
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share: bar.update(int(share * steps) - bar.pos)


def refuse(error: InputError | str) -> None:
    """Reports one input's refusal. The command carries on, and ends with status 1."""
    click.echo(f"Error: {error}", err=True)
    click.get_current_context().meta[REFUSED] = True


def for_each_trip(
    function: Callable[[Trip], Result], trips: Sequence[Path], options: ReadOptions
) -> list[Result]:
    """The results for every trip under `trips`, in the logs' order. Refused logs are reported."""
    with progress_bar("Reading trips") as progress:
        return reading.for_each_trip(function, trips, options, progress=progress, on_refusal=refuse)
