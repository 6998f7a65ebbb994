"""Which forces a seat can give orders to."""

from rules.homebrew.language.world import World
from rules.homebrew.state import commands
from rules.refusals import Forbidden, Refused, look_up
from rules.seats import PLAYERS, Seat


def commanded(world: World, seat: Seat) -> list[str]:
    """Those to make offers for. An umpire gets none, and can act for a seat instead."""
    return [key for key in world.all_of("force") if seat.role in PLAYERS and commands(seat, world, key)]


def free_force(world: World, seat: Seat | None, force: str, field: str = "force") -> str:
    """Gives its side, if it is in play, in no battle, and under that seat's command."""
    kept = look_up("force", force, world.things["force"])
    if seat and not commands(seat, world, force):
        raise Forbidden(f"This seat does not command {kept['name']}.")
    if not kept["on_map"]:
        raise Refused("not_now", None, f"{field}: {kept['name']} is not in play.")
    if force in world.fighting:
        raise Refused(
            "in_battle", None, f"{field}: {kept['name']} is in a battle until its result is settled."
        )
    return str(kept["side"])
