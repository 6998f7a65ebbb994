"""What the pages show of marches and battles, worked out from one seat's view."""

from collections.abc import Iterator
from typing import Any

from rules.differences import Difference
from rules.homebrew.map.drawing import age_of, draw
from rules.prose import counted, listed
from rules.values import Json


def has_map(game: Json) -> bool:
    """Areas with no links, places or picture are only a list."""
    return bool(
        game["links"] or game["map"]["picture"] or any(a["x"] is not None for a in game["areas"].values())
    )


def map_of(state: Json) -> Json | None:
    game, seat = state["game"], state["seat"]
    return (
        draw(game, state["side_colours"], seat["name"], state["clock"]["hour_word"])
        if has_map(game)
        else None
    )


def whereabouts(state: Json, force: Json) -> Json:
    game, areas = state["game"], state["game"]["areas"]
    if "last_seen" in force:
        age = age_of(game, force, state["clock"]["hour_word"])
        return {"where": f"At {areas[force['last_seen']['area']]['name']} when {age}"}
    found = {"where": f"At {areas[force['area']]['name']}"} if "area" in force else {}
    if order := force.get("order"):
        *by, goal = (areas[key]["name"] for key in order["route"])
        takes = (
            f", {counted(order['bells'], 'bell')} away"
            if order["bells"]
            else ", but held up" * ("speed" in force)
        )
        found["going"] = f"Ordered to {goal}{f' by way of {listed(by)}' * bool(by)}{takes}"
    return found


def marching(state: Json) -> Json:
    """For the form under the map. Its script finds the route itself, so that it needs no network."""
    game, seat = state["game"], state["seat"]
    forces, ways = game["forces"], {key: dict[str, Any]() for key in game["areas"]}
    if forces_offered(state, "place_force"):
        own = [key for key in forces if seat["side"] in (None, forces[key]["side"])]
    else:
        own = forces_offered(state, "order_move")
    for link in (each for each in game["links"].values() if not each["closed"] and seat["role"] != "umpire"):
        for one, other in (link["ends"], link["ends"][::-1])[: 2 - link["one_way"]]:
            ways[one][other] = link["cost"]
    return {
        "forces": {key: forces[key]["name"] for key in own},
        "areas": sorted(
            ((key, area["name"]) for key, area in game["areas"].items()), key=lambda each: each[1]
        ),
        "ways": {"links": ways, "forces": {key: {**forces[key], "values": None} for key in own}},
        "standing": [
            f"{forces[key]['name']}: {going}."
            for key in (own if seat["role"] == "commander" else ())
            if (going := whereabouts(state, forces[key]).get("going"))
        ],
    }


def manoeuvres(state: Json) -> Json:
    game, side = state["game"], state["seat"]["side"]
    friends = (side, *game["sides"][side]["allies"]) if side else ()
    free = game["forces"].keys() - {key for battle in game["battles"] for key in battle["forces"]}
    enemies = [
        key
        for key, each in game["forces"].items()
        if key in free and each["on_map"] and each["side"] not in friends
    ]
    arranges = not side and state["seat"]["role"] == "umpire" and state["clock"]["hour"] and game["areas"]
    return {
        "challenge": enemies if arranges else forces_offered(state, "challenge"),
        "split_force": forces_offered(state, "split_force"),
        "enemies": enemies,
        "areas": list(game["areas"]),
        "divided": [(key, each["label"]) for key, each in game["labels"]["force"].items() if each["divided"]],
    }


def battles(state: Json, forces: Json, areas: Json) -> Iterator[Json]:
    """`forces` and `areas` are their rows, by ID."""
    game, seat = state["game"], state["seat"]
    for battle in game["battles"]:
        said, area, sides = battle["reports"], battle["area"], game["sides"]
        own = [choice for choice, _ in offered(state, "report_battle") if choice["area"] == area]
        rows = [
            {**forces[key], "camp": min([forces[key]["side"], *sides[forces[key]["side"]]["allies"]])}
            for key in battle["forces"]
        ]
        disputed, friends = (
            len(set(said.values())) > 1,
            (seat["side"], *sides.get(seat["side"], {}).get("allies", ())),
        )
        theirs = [winner for side, winner in said.items() if side not in friends]
        yield {
            **battle,
            "name": areas[area]["name"],
            "facts": areas[area]["facts"],
            "forces": sorted(rows, key=lambda row: row["camp"]),
            "sides": sorted({row["side"] for row in rows}),
            "place": "The result is disputed"
            if disputed
            else "The result is to be confirmed"
            if said
            else _place(battle),
            "said": [
                sides[side]["name"]
                + (f" reports that {sides[winner]['name']} won." if winner else " reports a draw.")
                for side, winner in said.items()
            ],
            "disputed": disputed,
            "reportable": own and own[0],
            "to_confirm": len(set(theirs)) == 1
            and next((each for each in own if each.get("winner") == theirs[0]), None),
        }


def battles_changed(change: Difference) -> str:
    """A battle may be on a table just now, so a ruling says what becomes of it."""
    before, after = ({each["area"]: each for each in side or ()} for side in (change.before, change.after))
    game, lines = change.view, []
    for area in before | after:
        name, old, new = game["areas"].get(area, {"name": area})["name"], before.get(area), after.get(area)
        if not new:
            lines.append(
                f"The battle at {name} is no longer fought. If it is being played, tell its players."
            )
        elif not old or (old["forces"], old["table"]) != (new["forces"], new["table"]):
            forces = [game["forces"][key] for key in new["forces"]]
            lines.append(
                f"The battle at {name} is fought by {listed(f['name'] for f in forces)}. {_place(new)}."
            )
            lines += (
                f"{force['name']} is in it, though it stands at {game['areas'][force['area']]['name']}."
                for force in forces
                if force.get("area") not in (None, area)
            )
    return " ".join(lines)


def offered(state: Json, action: str) -> Iterator[tuple[Json, str]]:
    """Each choice, with its label."""
    for allowed in (each for each in state["allowed_actions"] if each["type"] == action):
        yield from zip(allowed["choices"], allowed["labels"], strict=True)


def forces_offered(state: Json, action: str) -> list[str]:
    return [*dict.fromkeys(choice["force"] for choice, _ in offered(state, action))]


def _place(battle: Json) -> str:
    return (
        f"Table: {battle['table']}"
        if battle["table"]
        else "Waiting for a table"
        if battle["queued"]
        else "On any table"
    )
