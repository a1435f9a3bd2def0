"""Template filters, loaded as `console`."""

import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def with_code(sentence: str) -> SafeString:
    """Our sentences set commands in backticks, as a terminal shows them."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(sentence)))
