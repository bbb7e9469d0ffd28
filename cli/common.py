"""Options and steps that several commands share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from roadjury.cli.app import REFUSED
from roadjury.engine.batch import run_batch, run_on_cluster
from roadjury.engine.errors import InputError
from roadjury.engine.fuzzy.rules import RuleBase, published_rule_base
from roadjury.engine.kinematics.motion import Filter
from roadjury.engine.panel.panel import Panel
from roadjury.engine.pipeline import MeasureSettings, each_trip
from roadjury.engine.progress import Progress
from roadjury.engine.style.profile import DEFAULT_PROFILE, load_profile
from roadjury.engine.style.verdicts import Jury
from roadjury.engine.trips.trip import ReadOptions, Trip
from roadjury.sessions.export.outputs import check_outputs
from roadjury.sessions.study import Study

Result = TypeVar("Result")
Command = Callable[..., None]
PATH = click.Path(path_type=Path)
_STUDY, _PANEL = "roadjury.study", "roadjury.panel"


class _Positive(click.FloatRange):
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
    """Adds --filter, --window and --step, and passes `settings`. Under `jury_options`, --study counts."""

    @click.option(
        "--filter", "filter_", type=click.Choice([str(f) for f in Filter]), help="[default: smoother]"
    )
    @click.option("--window", type=_Positive(1, 600), metavar="SECONDS", help="Window length. [default: 5]")
    @click.option("--step", type=_Positive(0.1, 600), metavar="SECONDS", help="[default: the window length]")
    @wraps(command)
    def wrapper(filter_: str | None, window: float | None, step: float | None, **rest: Any) -> None:
        study = click.get_current_context().meta.get(_STUDY)
        given: dict[str, Any] = {"filter": filter_, "window_s": window, "step_s": step or window}
        defaults = study.measure_settings if study else MeasureSettings()
        command(settings=replace(defaults, **{key: value for key, value in given.items() if value}), **rest)

    return wrapper


def jury_options(command: Command) -> Command:
    """Adds --profile, --study, --ratings and --speed-limit, and passes `jury`. Use `cls=RatingsCommand`."""

    @click.option("--profile", metavar="P", help="road, published or a file. [default: the study's, or road]")
    @click.option(
        "--study", "study_path", type=PATH, metavar="FILE", help="Use this study's rules and settings."
    )
    @click.option(
        "--ratings", multiple=True, type=PATH, metavar="FILE...", help="Use these ratings' consensus."
    )
    @click.option("--speed-limit", type=_Positive(5, 400), metavar="KMH", help="For logs that give no limit.")
    @wraps(command)
    def wrapper(
        profile: str | None,
        study_path: Path | None,
        ratings: tuple[Path, ...],
        speed_limit: float | None,
        **rest: Any,
    ) -> None:
        if study_path and ratings:
            raise click.UsageError("Give --study or --ratings, not both.")
        study = click.get_current_context().meta[_STUDY] = Study.read(study_path) if study_path else None
        rule_base, click.get_current_context().meta[_PANEL] = _rules(study, ratings)
        jury = Jury(
            study.profile if study and not profile else load_profile(profile or DEFAULT_PROFILE),
            rule_base,
            speed_limit or (study.speed_limit_kmh if study else None),
        )
        command(jury=jury, **rest)

    return wrapper


def _rules(study: Study | None, ratings: Sequence[Path]) -> tuple[RuleBase, Panel | None]:
    if ratings:
        from roadjury.sessions.panel.rating_import import read_panel

        panel = read_panel(ratings)
        return panel.rule_base, panel
    if study:
        store = study.panel
        return store.rule_base(), store.panel() if store.has_ratings() else None
    return published_rule_base(), None


def current_panel() -> Panel | None:
    """Under `jury_options`: the single experts' ratings behind --study or --ratings."""
    return click.get_current_context().meta[_PANEL]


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
    function: Callable[[Trip], Result],
    trips: Sequence[Path],
    options: ReadOptions,
    scheduler: str | None = None,
) -> list[Result]:
    """The results for every trip under `trips`, in the logs' order. Refused logs are reported."""
    from roadjury.engine.trips.loading import find_trip_sources

    sources: dict[Path, Path] = {}
    for path in trips:
        if not (found := find_trip_sources([path.absolute() if scheduler else path])):
            refuse(f"{path}: the folder holds no trip logs")
        sources |= {source.absolute(): source for source in found}
    with progress_bar("Reading trips") as progress:
        files, work = list(sources.values()), partial(each_trip, function, options)
        batch = run_on_cluster(work, files, scheduler) if scheduler else run_batch(work, files, progress)
        outcomes = sorted(batch, key=lambda outcome: outcome.index)
    results: list[Result] = []
    for outcome in outcomes:
        own, refusals = outcome.result or ([], ())
        results += own
        for refusal in [outcome.error] if outcome.error else refusals:
            refuse(refusal)
    return results
