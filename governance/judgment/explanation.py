"""The narrator: puts a case in the reader's language, and writes nothing."""

from evidence.formats.catalog import Translations
from evidence.formats.language import gettext as _
from evidence.formats.language import ngettext
from governance.judgment.case import Case, Evaluation, OptionName
from governance.judgment.reasons import EFFECTS
from governance.judgment.report import FindingReport, OptionReport, ReasonReport, Report
from governance.judgment.sentences import reason_in_words


def explain(case: Case, language: str = "en") -> Report:
    messages = {rule: in_language(message, language) for rule, message in case.messages.items()}
    reasons = [
        ReasonReport(reason.code, EFFECTS[reason.code], *reason_in_words(reason))
        for reason in case.reasons
    ]
    return Report(
        evaluation=case.evaluation,
        verdict=_verdict(case.evaluation),
        summary=_summary(case),
        next=reasons[0].next if reasons else _("Nothing to fix."),
        counts=case.counts,
        besides=case.besides,
        destroyed=case.destroyed,
        findings=[
            FindingReport(
                each.rule,
                each.address,
                each.result,
                each.severity,
                messages[each.rule],
                each.detail,
                each.secret,
                each.preexisting,
            )
            for each in case.findings
        ],
        reasons=reasons,
        coverage=case.coverage,
    )


def explain_options(case: Case) -> list[OptionReport]:
    words: dict[OptionName, str] = {
        "no_action": _("Leave things as they are"),
        "apply_now": _("Apply now"),
        "apply_after_conditions": _("Apply once an owner has accepted the conditions"),
    }
    return [
        OptionReport(each.name, words[each.name], each.eligible, each.because)
        for each in case.options
    ]


def in_language(message: str | Translations, language: str) -> str:
    if isinstance(message, str):
        return message
    return message.ko if language.startswith("ko") and message.ko else message.en


def _verdict(evaluation: Evaluation) -> str:
    return {
        "violated": _("This change breaks a rule that it must keep."),
        "held": _("This change cannot be judged yet."),
        "conditional": _("This change needs a person's judgment."),
        "conformant": _("Nothing stands in the way of this change."),
    }[evaluation]


def _summary(case: Case) -> str:
    counts, besides = case.counts, case.besides
    parts = [
        (counts.create, _("%(count)s to create")),
        (counts.update, _("%(count)s to update")),
        (counts.replace, _("%(count)s to replace")),
        (counts.delete, _("%(count)s to destroy")),
        (counts.forget, _("%(count)s to forget")),
        (besides.moved, _("%(count)s to move")),
        (besides.imported, _("%(count)s to import")),
        (besides.invoked, _("%(count)s to invoke")),
        (besides.unfamiliar, _("%(count)s unfamiliar")),
        (besides.outputs, ngettext("%(count)s output", "%(count)s outputs", besides.outputs)),
    ]
    said = [words % {"count": f"{count:,}"} for count, words in parts if count]
    return ", ".join(said) or _("No changes")
