"""The forms of a review's page, as the typed requests that the API takes too."""

import msgspec
import msgspec.inspect
from django.http import QueryDict
from django.utils.translation import gettext as _

from evidence.formats.errors import BadInput
from governance.authority.acts import Form


def read_form(posted: QueryDict, shape: type[Form]) -> Form:
    given: dict[str, object] = {}
    for field in msgspec.inspect.type_info(shape).fields:  # type: ignore[attr-defined]
        if isinstance(field.type, msgspec.inspect.CollectionType):  # check boxes, or one to a line
            lines = (
                line.strip() for text in posted.getlist(field.name) for line in text.splitlines()
            )
            given[field.name] = list(filter(None, lines))
        elif text := str(posted.get(field.name, "")).strip():
            given[field.name] = text
    try:
        return msgspec.convert(given, shape)
    except msgspec.ValidationError as error:
        raise BadInput("bad_form", f"{error}.", _("Correct that field.")) from None
