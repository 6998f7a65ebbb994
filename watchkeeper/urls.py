from django.urls import include, path

from watchkeeper import organiser_routes
from web.pages import setup

urlpatterns = [
    path("api/v1/", include("api.urls")),
    path("backups", setup.backups),
    path("backups/download", organiser_routes.Download.as_view()),
    path("backups/restore", organiser_routes.Restore.as_view()),
    path("doctor", organiser_routes.Findings.as_view()),
    path("", include("web.urls")),
]

handler400 = "api.problems.bad_request"
handler404 = "web.errors.not_found"
handler500 = "api.problems.server_error"
