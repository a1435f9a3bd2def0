"""Reads SARIF 2.1 logs: one scan for each tool.

Snippets and result messages quote the scanned code, secrets included, so neither is ever read.
"""

from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct

from evidence.formats import limits
from evidence.formats.catalog import Severity
from evidence.formats.observations import Fault, Observation, Scan, ScanResult
from evidence.formats.redaction import harmless
from evidence.formats.values import Value

NAMELESS_SCAN = "sarif"  # a log that names no tool, as one that crashed may write

_Level = Literal["error", "warning", "note", "none"]
_SEVERITIES: dict[str, Severity] = {
    "error": "high",
    "warning": "medium",
    "note": "low",
    "none": "low",
}
_SCORES: list[tuple[float, Severity]] = [(9, "critical"), (7, "high"), (4, "medium"), (0.1, "low")]


class _Part(Struct, rename="camel"):
    pass


class _Text(_Part):
    text: str = ""


class _Configuration(_Part):
    level: _Level | None = None


class _Rule(_Part):
    id: str = ""
    name: str = ""
    short_description: _Text | None = None
    default_configuration: _Configuration | None = None
    properties: dict[str, Value] | None = None


class _Component(_Part):
    name: str = ""
    rules: list[_Rule] | None = None


class _Tool(_Part):
    driver: _Component
    extensions: list[_Component] | None = None


class _Pointer(_Part):
    id: str | None = None
    index: int = -1
    uri: str | None = None
    tool_component: "_Pointer | None" = None


class _Region(_Part):
    start_line: int | None = None


class _Physical(_Part):
    artifact_location: _Pointer | None = None
    region: _Region | None = None


class _Logical(_Part):
    fully_qualified_name: str | None = None
    name: str | None = None


class _Location(_Part):
    physical_location: _Physical | None = None
    logical_locations: list[_Logical] | None = None


class _Suppression(_Part):
    status: str | None = None


class _Result(_Part):
    rule_id: str | None = None
    rule_index: int = -1
    rule: _Pointer | None = None
    kind: Literal["fail", "pass", "open", "review", "informational", "notApplicable"] = "fail"
    level: _Level | None = None
    baseline_state: str | None = None
    locations: list[_Location] | None = None
    suppressions: list[_Suppression] | None = None


class _Override(_Part):
    descriptor: _Pointer
    configuration: _Configuration


class _Invocation(_Part):
    execution_successful: bool = True
    tool_execution_notifications: list[_Configuration] | None = None
    tool_configuration_notifications: list[_Configuration] | None = None
    rule_configuration_overrides: list[_Override] | None = None


class _Artifact(_Part):
    location: _Pointer | None = None


class _Run(_Part):
    tool: _Tool
    results: list[_Result] | None = None  # absent, unlike empty, means that the tool failed
    invocations: list[_Invocation] | None = None
    artifacts: list[_Artifact] | None = None
    external_property_file_references: dict[str, Value] | None = None


class Log(_Part):
    version: Literal["2.1.0"]
    runs: list[_Run] | None


def read_sarif(log: Log) -> list[Observation]:
    if sum(len(run.results or ()) for run in log.runs or ()) > limits.MAX_RESOURCES:
        raise limits.too_many_results()
    by_tool: dict[str, list[_Run]] = defaultdict(list)
    for run in log.runs or ():
        by_tool[harmless(run.tool.driver.name.lower()) or NAMELESS_SCAN].append(run)
    scans = [_scan(name, runs) for name, runs in sorted(by_tool.items())]
    return scans or [Observation("scan", NAMELESS_SCAN, None, "failed")]


def _scan(tool: str, runs: list[_Run]) -> Observation:
    results = Counter[tuple[str, str, Severity]]()
    descriptions, suppressed = {}, 0
    for run in runs:
        rules = _Rules(run)
        for result in run.results or ():
            if result.kind in ("pass", "notApplicable") or result.baseline_state == "absent":
                continue
            # A suppression with no status stands; one that is rejected or in review does not.
            statuses = {each.status or "accepted" for each in result.suppressions or ()}
            if statuses == {"accepted"}:
                suppressed += 1
                continue
            rule = rules.of(result)
            name = harmless(result.rule_id or rule.id or tool)
            results[name, harmless(_place(result, run)), rules.severity(result, rule)] += 1
            if name not in descriptions:
                described = rule.short_description.text if rule.short_description else ""
                descriptions[name] = harmless(described or rule.name or name)
    numbered = (  # without their messages, two results in one place would look like one
        ScanResult(name, f"{place} ({copy + 1})" if copy else place, severity)
        for (name, place, severity), count in results.items()
        for copy in range(count)
    )
    fault = min(filter(None, map(_fault, runs)), default=None)
    return Observation("scan", tool, Scan(sorted(numbered), descriptions, suppressed), fault)


def _fault(run: _Run) -> Fault | None:
    if "results" in (run.external_property_file_references or {}):
        return "truncated"
    for each in run.invocations or ():
        notes = (each.tool_execution_notifications or []) + (
            each.tool_configuration_notifications or []
        )
        if not each.execution_successful or any(note.level == "error" for note in notes):
            return "failed"
    return "failed" if run.results is None else None


class _Rules:
    def __init__(self, run: _Run) -> None:
        self._tool = run.tool
        components = [*(run.tool.extensions or ()), run.tool.driver]
        self._by_id = {rule.id: rule for each in components for rule in each.rules or ()}
        self._levels = {
            self._find(override.descriptor).id: override.configuration.level
            for invocation in run.invocations or ()
            for override in invocation.rule_configuration_overrides or ()
        }

    def of(self, result: _Result) -> _Rule:
        pointer = result.rule or _Pointer()
        index = max(pointer.index, result.rule_index)
        return self._find(
            _Pointer(result.rule_id or pointer.id, index, None, pointer.tool_component)
        )

    def _find(self, pointer: _Pointer) -> _Rule:
        if pointer.id in self._by_id:
            return self._by_id[pointer.id]
        component, extensions = self._tool.driver, self._tool.extensions or []
        if pointer.tool_component and 0 <= pointer.tool_component.index < len(extensions):
            component = extensions[pointer.tool_component.index]
        rules = component.rules or []
        return rules[pointer.index] if 0 <= pointer.index < len(rules) else _Rule(pointer.id or "")

    def severity(self, result: _Result, rule: _Rule) -> Severity:
        if result.kind != "fail":
            return "low" if result.kind == "informational" else "medium"  # a person must look
        try:
            score = float((rule.properties or {}).get("security-severity", 0))
        except (TypeError, ValueError, OverflowError):
            score = 0
        default = rule.default_configuration.level if rule.default_configuration else None
        level = result.level or self._levels.get(rule.id) or default or "warning"
        return next((severity for least, severity in _SCORES if score >= least), _SEVERITIES[level])


def _place(result: _Result, run: _Run) -> str:
    location = (result.locations or [_Location()])[0]
    physical = location.physical_location or _Physical()
    file, artifacts = physical.artifact_location or _Pointer(), run.artifacts or []
    if not file.uri and 0 <= file.index < len(artifacts):
        file = artifacts[file.index].location or file
    line = physical.region.start_line if physical.region else None
    logical = (location.logical_locations or [_Logical()])[0]
    parts = [f"{file.uri}:{line}" if file.uri and line else file.uri]
    return " ".join(filter(None, [*parts, logical.fully_qualified_name or logical.name])) or "-"
