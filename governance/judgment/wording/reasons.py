"""Each reason in words: what is the matter, and what to do next."""

from governance.judgment.case import Reason
from governance.judgment.wording import about_change, about_context


def reason_in_words(reason: Reason) -> tuple[str, str]:
    code, count = reason.code, reason.count
    templates = about_change.templates(code, count) or about_context.templates(code, count)
    if templates is None:
        raise ValueError(f"no sentence for the reason {code}")
    message, next_step = templates
    return message % {"count": f"{count:,}", "names": ", ".join(reason.examples)}, next_step
