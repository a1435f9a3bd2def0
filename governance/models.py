"""Django looks for models here; each feature keeps its own."""

from governance.accounts.models import Token
from governance.reviews.models import AnsweredRequest, Review

__all__ = ["AnsweredRequest", "Review", "Token"]
