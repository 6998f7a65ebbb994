from django.urls import include, path

urlpatterns = [path("api/v1/", include("api.urls"))]

handler400 = "api.problems.bad_request"
handler404 = "api.problems.no_route"
handler500 = "api.problems.server_error"
