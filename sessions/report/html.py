"""A report as one HTML file, with no scripts and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from roadjury.sessions.report import blocks

_TEMPLATE = Path(__file__).with_name("report.html")


def render_html(report: blocks.Report) -> str:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.tests["a"] = isinstance
    environment.filters["pt"] = lambda value: f"{round(value, 1):g}"
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(report=report, b=blocks)
