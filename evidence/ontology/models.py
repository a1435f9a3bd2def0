from django.db import models

from evidence.ledger.models import Immutable


class Publication(Immutable):
    """The receipts of the two releases in force from one moment on.

    Both stand in one row, so that a review reads them at one cutoff.
    """

    at = models.DateTimeField(auto_now_add=True)
    graph = models.CharField(max_length=64, blank=True)
    catalog = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"publication {self.pk}"
