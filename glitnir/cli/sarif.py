"""A report as SARIF 2.1.0, for code scanning."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from evidence.formats.digests import digest
from governance.judgment.report import FindingReport, Report

_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}
_SCORES = {"critical": "9.5", "high": "8.0", "medium": "5.0", "low": "2.0"}


def render(report: Report, file: Path) -> dict[str, Any]:
    uri = quote(Path(os.path.relpath(file)).as_posix())
    gravest = {each.rule: each for each in reversed(report.findings)}
    rules = [
        {
            "id": name,
            "shortDescription": {"text": finding.message},
            "defaultConfiguration": {"level": _LEVELS[finding.severity]},
            "properties": {"security-severity": _SCORES[finding.severity]},
        }
        for name, finding in sorted(gravest.items())
    ]
    notifications = [
        {
            "descriptor": {"id": reason.code},
            "level": "warning" if reason.effect == "conditional" else "error",
            "message": _message(f"{reason.message} {reason.next}"),
        }
        for reason in report.reasons
    ]
    run = {
        "tool": {"driver": {"name": "Glitnir", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, uri) for finding in report.findings],
        "properties": {"evaluation": report.evaluation, "counts": report.counts},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: FindingReport, uri: str) -> dict[str, Any]:
    level = _LEVELS[finding.severity]
    remark = f" ({finding.remark})" if finding.remark else ""
    return {
        "ruleId": finding.rule,
        "level": "warning" if finding.result == "unknown" and level == "error" else level,
        "message": _message(f"{finding.address}{remark}: {finding.message} {finding.detail}"),
        # A plan does not say where in the source a resource is, and viewers insist on a line.
        "locations": [
            {
                "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}},
                "logicalLocations": [{"fullyQualifiedName": finding.address, "kind": "resource"}],
            }
        ],
        "partialFingerprints": {"primaryLocationLineHash": digest([finding.rule, finding.address])},
        "properties": {"result": finding.result, "severity": finding.severity},
    }


def _message(text: str) -> dict[str, str]:
    # SARIF reads `[text](target)` as a link and `{0}` as a placeholder.
    return {"text": text.strip().replace("](", "] (").replace("{", "{{").replace("}", "}}")}
