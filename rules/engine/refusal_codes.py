"""The codes with which the kit and the engine refuse. Each ruleset declares its own."""

REFUSAL_CODES = (
    "across_the_lines", "already_overturned", "already_voided", "bad_roll", "bad_sitting", "breaks_invariant",
    "campaign_ended", "clock_held", "clock_not_started", "clock_overnight", "clock_paused", "clock_running",
    "contradiction", "depended_on", "dice_rolled", "fixed_setting", "forbidden", "has_cost", "last_umpire",
    "name_taken", "no_force", "not_a_ruling", "not_correctable", "not_due", "not_ended", "not_last_action",
    "not_overnight", "nothing_changed", "nothing_rolled", "orders_closed", "patch_does_not_fit",
    "played_on_needed", "ruled_on_since", "secret_revealed", "side_needed", "stale_preview",
    "stand_in_in_force", "table_does_not_fit", "too_late", "too_many", "unknown_action", "unknown_call",
    "unknown_column", "unknown_dispute", "unknown_message", "unknown_objective", "unknown_recipient",
    "unknown_rule", "unknown_seat", "unknown_side", "unknown_table", "unknown_umpire", "wrong_dice",
    "wrong_hour", "wrong_phase", "wrong_turn",
)  # fmt: skip
