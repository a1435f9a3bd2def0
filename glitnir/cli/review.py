import sys
from pathlib import Path

import click

from glitnir.cli.output import EXIT_FOR, format_option


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--target", required=True, metavar="REF", help="The entity that the change is to.")
@click.option("--environment", required=True, metavar="ENV", help="Such as production.")
@click.option("--key", required=True, help="Names the change across re-plans: a pull request, say.")
@click.option("--unit", default="", help="One root module, where the target has several.")
@click.option("--actor", default="", metavar="NAME", help="Who set the pipeline off.")
@click.option("--author", multiple=True, metavar="NAME", help="Who wrote the change; repeatable.")
@click.option("--advisory", is_flag=True, help="Exit with 0 whatever the verdict.")
@click.option("--all", "everything", is_flag=True, help="List every finding, not the first few.")
@format_option("markdown", "sarif")
def review(file: Path, advisory: bool, everything: bool, form: str, **query: object) -> None:
    """Submit a plan to the server, and print its review.

    FILE is the output of `terraform show -json`, or - for standard input. Exits with 0 for
    conformant, 1 for violated, 2 for bad input, 3 for conditional or held, and 4 if the server
    fails.
    """
    from evidence.formats.content import read_file
    from glitnir.cli.client import post
    from glitnir.cli.reporting import print_report
    from governance.judgment.report import ReviewReport

    report = post("changes/", query, read_file(file), ReviewReport, about=str(file))
    print_report(report, form, file, everything)
    sys.exit(0 if advisory else EXIT_FOR[report.evaluation])
