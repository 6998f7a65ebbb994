"""The error codes that the schema lists. A test holds each declaration to the code that raises it."""

from rules import registry
from rules.engine.refusal_codes import REFUSAL_CODES

PROBLEM_CODES = (
    "already_entered", "bad_proof", "busy", "history_diverged", "id_reused", "log_damaged", "malformed",
    "method_not_allowed", "not_found", "recovery_waits", "ruleset_missing", "server_error", "superseded",
    "too_fast", "too_large", "unauthenticated", "unavailable", "unclear_hour", "unsound_export",
)  # fmt: skip


def error_codes() -> list[str]:
    own = (code for ruleset in registry.installed().values() for code in ruleset.refusal_codes)
    return sorted({*PROBLEM_CODES, *REFUSAL_CODES, *own})
