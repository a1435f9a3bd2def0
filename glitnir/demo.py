"""Fills a throwaway install with the example estate, through the product's own functions."""

import secrets
import shlex
import sys
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import click

from evidence.formats.estate import gather
from evidence.formats.evidence_files import EvidenceFile
from evidence.ontology.steward import publish
from glitnir.assets import ASSETS
from glitnir.cli.terminal import badge
from governance.accounts.models import Scope
from governance.accounts.tokens import create_token
from governance.accounts.users import add_user
from governance.reviews.intake import Answer, Submission, submit
from governance.reviews.journal import ReviewName
from governance.reviews.reports import report_on

EXAMPLES = ASSETS / "examples"


class Example(NamedTuple):
    key: str
    service: str
    change: str
    base: str | None = None
    evidence: tuple[str, ...] = ()


CHANGES = [
    Example("add-log-group", "search", "plans/add-log-group.json"),
    Example("open-ssh", "checkout", "plans/open-ssh.json"),
    Example("replace-database", "orders", "plans/replace-database.json", evidence=("orders-cost",)),
    Example("new-service", "loyalty", "plans/new-service.json"),
    Example("release-cart", "cart", "manifests/cart-1.5.yaml", base="manifests/cart-1.4.yaml"),
]
SENDER = "token:demo"
USERS = {"admin": [], "owner": ["commerce"], "architect": ["architecture-board"]}


def set_up(url: str) -> str:
    """Publish, review and add users; give what to print once the server answers."""
    published = publish(gather([EXAMPLES / "estate"]), SENDER)
    entities = published.graph.size if published.graph else 0
    lines = ["", f"Published an example estate of {entities} entities, and reviewed:", ""]
    for example in CHANGES:
        review, facts, _ = _submit(example)
        report = report_on(review, facts, url="")
        verdict = badge(report.evaluation, width=11)
        why = report.reasons[0].message if report.reasons else report.verdict
        lines.append(f"  {review}  {verdict} {example.key:<17} {why}")

    lines += ["", f"{click.style('Console:', bold=True)} {url}/admin/", ""]
    for user, groups in USERS.items():
        password = secrets.token_urlsafe(12)
        add_user(user, password, groups, admin=user == "admin")
        lines.append(f"  {user:<10} {password}")

    token = create_token("demo", Scope.values, timedelta(days=1))
    program = Path(sys.executable).with_name("glitnir")
    return "\n".join(
        [
            *lines,
            "",
            click.style("Review your own plan", bold=True)
            + ", from `terraform show -json tfplan > plan.json`:",
            "",
            f"  GLITNIR_URL={url} GLITNIR_TOKEN={token} "
            f"{shlex.quote(str(program)) if program.exists() else 'glitnir'} review plan.json "
            "--target checkout --environment production --key my-plan --actor me",
            "",
            f"No plan at hand? There are some in {EXAMPLES / 'plans'}",
            "Ctrl-C stops the demo and deletes its data.",
        ]
    )


def _submit(example: Example) -> Answer:
    name = ReviewName(f"component:default/{example.service}", "production", "", example.key)
    evidence = (EXAMPLES / "evidence" / f"{each}.yaml" for each in example.evidence)
    return submit(
        (EXAMPLES / example.change).read_bytes(),
        Submission(name, SENDER, actor="engineer"),
        (EXAMPLES / example.base).read_bytes() if example.base else None,
        [EvidenceFile(path.read_bytes()) for path in evidence],
    )
