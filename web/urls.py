from django.urls import include, path

from web.pages import audit, entrance, play, report, sheets, tables

of_a_seat = [
    path("hall", play.hall),
    path("everything", play.everything),
    path("seats", play.seats),
    path("audit", audit.timeline),
    path("disputes", audit.disputes),
    path("status", report.status),
    path("report", report.after_action),
    path("form/<slug:action>", sheets.form),
    path("ask/<slug:question>", sheets.answer),
    path("why", sheets.why),
    path("dispute", sheets.dispute),
    path("reissue", sheets.reissue),
    path("ruling", sheets.ruling),
    path("ruling-fields", sheets.ruling_fields),
    path("preview", sheets.preview),
    path("table/<slug:name>", tables.in_force),
]

urlpatterns = [
    path("", entrance.home),
    path("join", entrance.join),
    path("join/<str:code>", entrance.join),
    path("setup", entrance.setup),
    path("setup/<slug:ruleset>", entrance.setup),
    path("tables", tables.workshop),
    path("tables/bench", tables.bench),
    path("c/<uuid:campaign>/<slug:seat>/", include([path("", play.home), *of_a_seat])),
]
