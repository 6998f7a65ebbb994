"""Players for `watchkeeper simulate`. They know only what their seats are shown."""

from random import Random

from rules.bots import Hall, choices, game_of
from rules.seats import staff_of

HOURS = 6


def play(hall: Hall, random: Random) -> None:
    hall.act("umpire", "start_clock", {})
    for hour in range(1, HOURS + 1):
        for staff in map(staff_of, game_of(hall)["sides"]):
            hall.act(staff, "send_troops", random.choice(choices(hall, staff, "send_troops")))
        hall.act("umpire", "ring_bell", {"hour": hour})
    hall.act("umpire", "end_campaign", {})
