"""Scanners' results as findings. Unverified ones count too, since they can only lower a verdict."""

from datetime import datetime

from evidence.formats.observations import Scan
from evidence.ontology.context import Context
from evidence.sources.bundle import Bundle
from governance.judgment.case import Finding
from governance.judgment.join import status_of


def scan_findings(
    context: Context, evidence: Bundle, now: datetime
) -> tuple[set[Finding], dict[str, str]]:
    """The findings, and the message of each by `Finding.key`."""
    findings: set[Finding] = set()
    messages: dict[str, str] = {}
    for item in evidence.items:
        if (
            isinstance(scan := item.content, Scan)
            and status_of(item, context, now) != "wrong_target"
        ):
            for result in scan.results:
                finding = Finding(
                    result.rule, result.place, "fail", result.severity, "", scanner=item.name
                )
                findings.add(finding)
                message = scan.descriptions[result.rule]
                messages[finding.key] = min(message, messages.get(finding.key, message))
    return findings, messages
