import gc
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from evidence.formats.errors import BadInput
from glitnir.cli.output import EXIT_FOR, format_option
from glitnir.cli.rules import catalog_at, rules_option

base_option = click.option(
    "--base", type=click.Path(path_type=Path), help="For manifests: the set that is applied now."
)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@base_option
@rules_option
@click.option("--environment", help="What rules see as `environment`. Left out, it is unknown.")
@click.option("--all", "everything", is_flag=True, help="List every finding, not the first few.")
@format_option("markdown", "sarif")
def check(
    file: Path,
    base: Path | None,
    rules: tuple[Path, ...],
    environment: str | None,
    everything: bool,
    form: str,
) -> None:
    """Judge a change by the rules alone, with no server.

    FILE is a plan's JSON, Kubernetes manifests or a Change document; - is standard input. Exits
    with 0 for conformant, 1 for violated, 2 for bad input, and 3 for conditional or held.
    """
    gc.disable()  # the process is short, and a plan is a million objects with no cycles
    from evidence.formats.changes import read_change
    from evidence.formats.content import read_file
    from evidence.ontology.context import Context, slice_catalog
    from evidence.sources.bundle import Bundle
    from glitnir.cli.reporting import print_report
    from governance.judgment.explanation import explain
    from governance.judgment.judge import judge

    catalog, content, before = catalog_at(rules), read_file(file), read_file(base) if base else None
    try:
        # Nothing is kept, so any key that nobody knows will do.
        change = read_change(content, os.urandom(32), base=before).change
    except BadInput as error:
        raise error.within(str(file)) from None
    environment = environment and environment.strip().lower()
    context = Context(None, environment, slice_catalog(catalog, change))
    report = explain(judge(change, context, Bundle(), datetime.now(UTC)))
    print_report(report, form, file, everything)
    sys.exit(EXIT_FOR[report.evaluation])
