"""The codes with which the kit and the engine refuse. Each ruleset declares its own."""

REFUSAL_CODES = (
    "already_overturned", "already_voided", "breaks_invariant", "campaign_ended", "clock_held",
    "clock_not_started", "clock_overnight", "clock_paused", "clock_running", "contradiction", "depended_on",
    "dice_rolled", "fixed_setting", "forbidden", "has_cost", "name_taken", "not_a_ruling", "not_correctable",
    "not_due", "not_last_action", "not_overnight", "nothing_changed", "nothing_rolled", "patch_does_not_fit",
    "played_on_needed", "ruled_on_since", "secret_revealed", "side_needed", "stale_preview",
    "stand_in_in_force", "table_does_not_fit", "too_late", "too_many", "unknown_action", "unknown_column",
    "unknown_dispute", "unknown_rule", "unknown_seat", "unknown_side", "unknown_table", "wrong_dice",
    "wrong_hour", "wrong_phase", "wrong_turn",
)  # fmt: skip
