from allauth.account.views import account_inactive
from django.urls import include, path
from django.views.generic import RedirectView

from evidence.ledger.models import Job
from glitnir.api import health, problems
from glitnir.console.dead_letters import DeadLetterAdmin
from glitnir.console.reviews import ReviewAdmin
from glitnir.console.sign_in import SignIn
from glitnir.console.site import site
from governance.reviews.models import Review

site.register(Review, ReviewAdmin)
site.register(Job, DeadLetterAdmin)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", site.urls),
    path("accounts/login/", SignIn.as_view(), name="account_login"),
    path("accounts/inactive/", account_inactive, name="account_inactive"),
    path("api/v1/", include("glitnir.api.urls")),
    path("healthz", health.healthz, name="healthz"),
]

handler400 = problems.bad_request
handler404 = problems.not_found
handler500 = problems.server_error
