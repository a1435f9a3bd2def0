"""Django looks for models here; each feature keeps its own."""

from governance.accounts.models import Token
from governance.reviews.models import AnsweredRequest, Authorship, Passage, Review, Watch

__all__ = ["AnsweredRequest", "Authorship", "Passage", "Review", "Token", "Watch"]
