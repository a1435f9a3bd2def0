"""The one function that judges a change: for the server, for `glitnir check` and for replay."""

from datetime import datetime
from itertools import chain

from evidence.formats.change import Change
from evidence.formats.digests import digest
from evidence.ontology.context import Context
from evidence.sources.bundle import Bundle
from governance.judgment import impact, reasons
from governance.judgment.case import Besides, Case
from governance.judgment.options import options_for, recommend
from governance.judgment.rules import apply_rules
from governance.judgment.scenario import diff_scenario

# Raise this with any edit that gives another case for the same inputs. Replay passes over the
# cases of other versions, and open reviews are judged again.
VERSION = 1


def judge(change: Change, context: Context, evidence: Bundle, now: datetime) -> Case:
    findings, coverage = apply_rules(change, context)
    destroyed = impact.losses(change, context)
    why = reasons.collect(
        chain(
            reasons.from_findings(findings),
            reasons.from_context(context, evidence, now),
            reasons.from_change(change, destroyed, coverage),
        )
    )
    envelope = impact.envelope(change, context, destroyed, coverage)
    options = options_for(why)
    return Case(
        judge=VERSION,
        change=change.digest,
        context=digest(context),
        evidence=evidence.identity(),
        evidence_state=reasons.evidence_state_of(why),
        evaluation=reasons.evaluation_of(why),
        reasons=why,
        findings=findings,
        messages={each.rule: context.catalog.rules[each.rule].message for each in findings},
        counts=change.counts(),
        besides=_besides(change),
        destroyed=destroyed,
        coverage=coverage,
        scenario=diff_scenario(change, context),
        impact=envelope,
        options=options,
        recommendation=recommend(options),
        approvals=impact.requirements(context, envelope),
    )


def _besides(change: Change) -> Besides:
    return Besides(
        moved=sum(1 for each in change.resources if each.moved_from),
        imported=sum(1 for each in change.resources if each.imported),
        invoked=len(change.invocations),
        unfamiliar=sum(1 for each in change.resources if each.action == "other"),
        outputs=len(change.outputs),
    )
