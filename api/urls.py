from django.urls import include, path

from api.routes import (
    actions,
    campaigns,
    history,
    questions,
    rosters,
    rulesets,
    rulings,
    schema,
    seats,
    service,
    stream,
)

of_a_campaign = [
    path("state", history.StateRoute.as_view()),
    path("events", history.EventsRoute.as_view()),
    path("events.csv", history.SpreadsheetRoute.as_view()),
    path("explain", history.ExplainRoute.as_view()),
    path("disputes", rulings.DisputesRoute.as_view()),
    path("rulings", rulings.RulingsRoute.as_view()),
    path("rulings/preview", rulings.PreviewRoute.as_view()),
    path("actions", actions.ActionsRoute.as_view()),
    path("actions/batch", actions.BatchRoute.as_view()),
    path("questions", questions.QuestionsRoute.as_view()),
    path("stream", stream.StreamRoute.as_view()),
    path("refusals", actions.RefusalsRoute.as_view()),
    path("export", history.ExportRoute.as_view()),
    path("seats", seats.SeatsRoute.as_view()),
    path("seats/<str:seat>/qr", seats.QrCodeRoute.as_view()),
    path("roster", rosters.LatecomersRoute.as_view()),
]

urlpatterns = [
    path("campaigns/<str:campaign>/", include(of_a_campaign)),
    path("campaigns", campaigns.CampaignsRoute.as_view()),
    path("join", campaigns.JoinRoute.as_view()),
    path("health", service.HealthRoute.as_view()),
    path("schema", schema.SchemaRoute.as_view()),
    path("docs", schema.browse),
    path("rulesets", rulesets.RulesetsRoute.as_view()),
    path("rulesets/<str:name>", rulesets.RulesetRoute.as_view()),
    path("rulesets/<str:name>/roster", rosters.RosterRoute.as_view()),
    path("rulesets/<str:name>/roster-template", rosters.TemplateRoute.as_view()),
]
