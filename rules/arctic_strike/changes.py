"""What in a view an event can change: the commonest, which *Why?* can then skip, and any that reach far."""

_SKY = "status", "holder", "models", "may_fly"
_COMMAND = "modifiers", "command_modifier", "command_value", "blunders_from", "rallies_on"


def _of(things: str, *values: str) -> tuple[str, ...]:
    return tuple(f"{things}.{value}" for value in values)


CHANGES = {
    "bell_rang": ("clock", "battlegroups.*.fought_this_hour"),
    "fighters_allocated": _of("sides.$", "allocated", "allocation"),
    "allocations_lapsed": ("hour_to_allocate", *_of("sides.*", "allocated", "allocation")),
    "allocations_revealed": (
        "hour_to_allocate",
        "sectors.*.squadrons",
        *_of("sides.*", "allocated", "allocation", "last_allocation"),
    ),
    "sector_resolved": _of("sectors.$", *_SKY),
    "air_hour_ended": (*_of("sectors.*", "squadrons", *_SKY), *_of("sides.*", "aircraft", "aircraft_lost")),
    "flights_drawn": _of("sides.$", "aircraft"),
    "air_card_assigned": _of("sides.$", "aircraft"),
    "combat_reported": _of("battlegroups.$", "fought_this_hour"),
    "lori_spent": _of("battlegroups.$", "fought_this_hour", "loris", "loris_lost", "base.loris", *_COMMAND),
    "lori_waived": _of("battlegroups.$", "fought_this_hour"),
    "lori_delivered": _of("battlegroups.$", "loris", "base.loris", *_COMMAND),
    "naval_gunfire_set": ("tables.$.ships", "tables.*.naval_gunfire"),
    "coast_set": _of("tables.$", "closed_to_naval_gunfire", "naval_gunfire"),
    "logistics_resolved": (),
    "command_rolled": (),
}
