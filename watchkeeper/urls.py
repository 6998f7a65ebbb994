from django.urls import include, path

urlpatterns = [path("api/v1/", include("api.urls")), path("", include("web.urls"))]

handler400 = "api.problems.bad_request"
handler404 = "web.errors.not_found"
handler500 = "api.problems.server_error"
