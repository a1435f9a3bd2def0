"""Fills a throwaway install with the example estate, through the product's own functions."""

import secrets
import shlex
import sys
from datetime import timedelta
from pathlib import Path

import click

from evidence.formats.estate import gather
from evidence.ontology.steward import publish
from glitnir.assets import ASSETS
from glitnir.cli.terminal import badge
from governance.accounts.models import Scope
from governance.accounts.tokens import create_token
from governance.accounts.users import add_user
from governance.reviews.intake import Submission, submit
from governance.reviews.journal import ReviewName
from governance.reviews.reports import report_on

EXAMPLES = ASSETS / "examples"
# Each example plan, and the service that it is sent for.
PLANS = {
    "add-log-group": "search",
    "open-ssh": "checkout",
    "replace-database": "orders",
    "new-service": "loyalty",
}
USERS = {"admin": [], "owner": ["commerce"], "architect": ["architecture-board"]}


def set_up(url: str) -> str:
    """Publish, review and add users; give what to print once the server answers."""
    published = publish(gather([EXAMPLES / "estate"]), "demo")
    entities = published.graph.size if published.graph else 0
    lines = ["", f"Published an example estate of {entities} entities, and reviewed:", ""]
    for plan, service in PLANS.items():
        name = ReviewName(f"component:default/{service}", "production", "", plan)
        content = (EXAMPLES / "plans" / f"{plan}.json").read_bytes()
        review, facts, _ = submit(content, Submission(name, "demo", actor="engineer"))
        report = report_on(review, facts, url="")
        verdict = badge(report.evaluation, width=11)
        why = report.reasons[0].message if report.reasons else report.verdict
        lines.append(f"  {review}  {verdict} {plan:<17} {why}")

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
