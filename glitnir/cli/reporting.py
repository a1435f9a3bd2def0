"""Prints a report in the format that was asked for."""

from pathlib import Path

from glitnir.cli import markdown, sarif, terminal
from glitnir.cli.output import say, say_json
from governance.judgment.report import Report


def print_report(report: Report, form: str, file: Path, everything: bool = False) -> None:
    match form:
        case "json":
            say_json(report)
        case "sarif":
            say_json(sarif.render(report, file))
        case "markdown":
            say(markdown.render(report))
        case _:
            say(terminal.render(report, everything))
