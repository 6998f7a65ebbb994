"""How the forms of the actions that every campaign has ask for their fields."""

from rules.asks import Ask, Draft
from rules.seats import EVERYONE, PLAYERS, UMPIRES, Role
from rules.values import Json


def _sides(draft: Draft) -> Json:
    names: Json = draft.state["side_names"]
    return names


def _seats(draft: Draft, *roles: Role) -> Json:
    own = draft.state["seat"]["side"]
    seats = sorted(draft.state["seats"], key=lambda seat: seat["side"] != own)
    return {seat["name"]: draft.state["seat_names"][seat["name"]] for seat in seats if seat["role"] in roles}


def _whole_sides(draft: Draft) -> Json:
    return {side: f"All of {name}" for side, name in _sides(draft).items()}


def _addressees(draft: Draft) -> Json:
    groups = {UMPIRES: "The umpires", EVERYONE: "Everyone", **_whole_sides(draft)}
    return {
        **groups,
        **_seats(draft, *Role),
        **groups,
    }  # They come first, and keep a name that a seat has too.


def _recipients(draft: Draft) -> Json:
    """Without the sender, and without those to whom the campaign forbids it to write."""
    seat, others = draft.state["seat"], dict(_addressees(draft))
    others.pop(seat["name"], None)
    if draft.game.get("settings", {}).get("messages_across_lines", True) or not seat["side"]:
        return others
    ours = (each["name"] for each in draft.state["seats"] if each["side"] == seat["side"])
    return {key: others[key] for key in (UMPIRES, seat["side"], *ours) if key in others}


def _players(draft: Draft) -> Json:
    return {EVERYONE: "All players", **_whole_sides(draft), **_seats(draft, *PLAYERS)}


def _desk(draft: Draft, *path: str | None) -> Json:
    """What is there in the view of the desk, if anything."""
    node = draft.state["desk"]
    for step in path:
        node = node.get(step) or {}
    found: Json = node
    return found


def _tables(draft: Draft) -> Json:
    return _desk(draft, "tables")


OF_EVERY_RULESET = {"side": Ask(among=_sides), "change_settings.settings": Ask(offered=True)}
OF_EVERY_CAMPAIGN = {
    "side": Ask(among=_sides),
    "holder": Ask("Held by", _sides),
    "winner": Ask(among=_sides, usual=lambda draft: _desk(draft, "results")["winner"]),
    "reason": Ask("Why"),
    "call": Ask(hidden=True),
    "table": Ask(among=_tables),
    "add_seat.name": Ask(example="Second umpire"),
    "add_seat.side": Ask(among=_sides, help="Without one, it is neutral."),
    "resume_clock.played_on": Ask("Did play go on?", help="If the clock is held. Yes rings one bell now."),
    "send_message.to": Ask("To", _recipients, each="Recipient"),
    "send_message.text": Ask("Message"),
    "send_message.after_seconds": Ask("Courier, in minutes"),
    "route_message.message": Ask(hidden=True),
    "route_message.text": Ask(
        "What arrives",
        usual=lambda draft: _desk(draft, "on_their_way", draft.data.get("message"), "text") or None,
    ),
    "route_message.after_seconds": Ask("Delay, in minutes"),
    "give_briefing.to": Ask("For", _addressees),
    "give_briefing.text": Ask(
        "Briefing", usual=lambda draft: _desk(draft, "briefings", draft.data.get("to")) or None
    ),
    "call_for_orders.call": Ask(hidden=True, offered=True),
    "call_for_orders.title": Ask(example="Dawn orders"),
    "call_for_orders.from": Ask("From", _players, each="Who", offered=True),
    "submit_orders.text": Ask(
        "Your orders",
        usual=lambda draft: (
            _desk(draft, "calls", draft.data.get("call"), "orders", draft.state["seat"]["name"]) or None
        ),
    ),
    "answer_orders.text": Ask("Your answer"),
    "add_house_rule.id": Ask("Short name", offered=True),
    "add_house_rule.text": Ask("The rule"),
    "post_umpire.umpire": Ask(among=lambda draft: _seats(draft, Role.UMPIRE)),
    "post_umpire.table": Ask(
        among=_tables, open=True, help="Pick one, or name a new one. Empty is the whole hall."
    ),
    "post_umpire.seats": Ask("Players", lambda draft: _seats(draft, *PLAYERS), each="Player"),
    "make_note.text": Ask("What happened"),
    "add_objective.name": Ask(example="The bridge"),
    "hold_objective.objective": Ask(among=lambda draft: _desk(draft, "results", "objectives")),
    "set_schedule.sittings": Ask(
        offered=True, help="By this device's clock, so set it to the hall's time zone."
    ),
}
# Those of their buttons, where a tag does not say it well.
TITLES = {
    "send_message": "New message",
    "route_message": "Delay or garble",
    "submit_orders": "Your orders",
    "answer_orders": "Answer in private",
    "hold_objective": "Change hands",
    "correct_result": "Put the result right",
    "post_umpire": "Give an umpire a table",
    "set_schedule": "Set the sittings",
}
