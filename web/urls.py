from django.urls import include, path

from web.pages import audit, desk, dialogs, drafts, entrance, play, report, rulings, setup, tables

of_a_seat = [
    path("hall", play.hall),
    path("everything", play.everything),
    path("seats", play.seats),
    path("messages", desk.messages),
    path("desk", desk.desk),
    path("roll", desk.roll),
    path("audit", audit.timeline),
    path("events.csv", audit.spreadsheet),
    path("export", audit.export),
    path("disputes", audit.disputes),
    path("status", report.status),
    path("handout", report.handout),
    path("report", report.after_action),
    path("form/<slug:action>", drafts.form),
    path("fields/<slug:action>", drafts.fields),
    path("trial/<slug:action>", drafts.trial),
    path("ask/<slug:question>", dialogs.answer),
    path("why", dialogs.why),
    path("dispute", dialogs.dispute),
    path("reissue", dialogs.reissue),
    path("ruling", rulings.ruling),
    path("ruling-fields", rulings.addition),
    path("preview", rulings.preview),
    path("table/<slug:name>", tables.in_force),
]

urlpatterns = [
    path("", entrance.home),
    path("join", entrance.join),
    path("join/<str:code>", entrance.join),
    path("setup", setup.form),
    path("setup/<slug:ruleset>", setup.form),
    path("setup/<slug:ruleset>/sample.json", setup.sample),
    path("tables", tables.workshop),
    path("tables/bench", tables.bench),
    path("c/<uuid:campaign>/<slug:seat>/", include([path("", play.home), *of_a_seat])),
]
