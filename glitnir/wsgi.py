"""The web application, as the web server loads it."""

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "glitnir.settings")

application = get_wsgi_application()
reverse("healthz")  # imports every view now, not during the first request

# A large plan is a million small objects with no cycles, which the collector would otherwise
# walk again and again while they are being made.
gc.freeze()
gc.set_threshold(200_000, 5, 5)
