"""The REST API: authentication, routes, errors and the OpenAPI schema. No game logic."""
