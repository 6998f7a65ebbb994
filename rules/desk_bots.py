"""What bots do at the umpire's desk, in any ruleset. They leave out whatever they are not offered."""

from rules.bots import Hall, choices
from rules.values import Json

UMPIRE = "umpire"


def open_desk(hall: Hall) -> None:
    """Before play: briefings, a house rule, opening orders, messages and a roll."""
    state = hall.state(UMPIRE)
    staffs = [seat["name"] for seat in state["seats"] if seat["role"] == "staff"]
    offered = {each["type"] for each in state["allowed_actions"]}

    def act(seat: str, action: str, data: Json) -> str:
        return hall.act(seat, action, data) if action in offered else ""

    for side, name in state["side_names"].items():
        act(UMPIRE, "give_briefing", {"to": side, "text": f"{name} must not lose the crossroads."})
    rule = act(UMPIRE, "add_house_rule", {"id": "HR-1", "text": "A die that is not flat is rolled again."})
    act(UMPIRE, "send_message", {"to": ["everyone"], "text": "Welcome. Your briefings are under Messages."})
    if staffs and act(
        UMPIRE, "call_for_orders", {"call": "opening", "title": "Opening orders", "from": staffs}
    ):
        for number, staff in enumerate(staffs):
            plan = ("Hold the line.", "Advance on the crossroads.")[number % 2]
            hall.act(staff, "submit_orders", {"call": "opening", "text": plan})
        hall.act(UMPIRE, "open_orders", {"call": "opening"})
    for staff in staffs[:1]:
        act(staff, "send_message", {"to": ["umpires"], "text": "Will the fog lift?"})
        act(UMPIRE, "roll_dice", {"roll": "2d6+1", "purpose": "Fog lifts on 8 or more"})
        cited = {"rule": "HR-1"} if rule else {}
        dispute = hall.act(staff, "raise_dispute", {"complaint": "One die was leaning on a hill", **cited})
        hall.act(UMPIRE, "issue_ruling", {"reason": "It lay flat", "dispute": dispute})


def close_desk(hall: Hall, leader: str | None = None, reason: str = "") -> None:
    """End the campaign. `leader` takes the objective and wins. Without one, the game's own verdict stands."""
    if leader and choices(hall, UMPIRE, "hide_score"):
        objective = {"id": "crossroads", "name": "The crossroads", "points": 3, "holder": leader}
        hall.act(UMPIRE, "add_objective", objective)
        hall.act(UMPIRE, "award_points", {"side": leader, "points": 2, "reason": reason})
    hall.act(UMPIRE, "end_campaign", {"winner": leader, "reason": reason} if leader else {})
