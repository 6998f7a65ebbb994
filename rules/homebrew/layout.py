"""The sheets of a workbook: their columns, their limits, and the help that a blank one carries."""

from typing import NamedTuple

from rules.seats import COLOURS

OF = ("campaign", "side", "area", "link", "force")
MOMENTS = ("start", "bell", "night", "dawn", "arrives", "contact", "battle", "battle ends")
KINDS = ("number", "yes/no", "text", "side", "area", "link", "force")
YES_OR_NO = ("yes", "no")


class Layout(NamedTuple):
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    most_rows: int
    help: str
    choices: dict[str, tuple[str, ...]] = {}
    takes_more: bool = False  # Further columns.

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.needed, *self.optional)


SHEETS = {
    "campaign": Layout(
        (),
        ("name", "period", "minutes", "picture"),
        1,
        "Period is your word for what a bell ends, such as Turn. With no Minutes, only the umpire rings.",
    ),
    "sides": Layout(
        ("name",),
        ("colour", "allies"),
        12,
        "From 2 to 12. Allies share what they see. Any column that you add is a value of each side.",
        {"colour": COLOURS},
        takes_more=True,
    ),
    "areas": Layout(
        ("name",),
        ("x", "y", "table", "owner", "grid"),
        1000,
        "Table is where its battles are played. A Grid such as 6 x 4 hexes makes A1 to F4, linked.",
        takes_more=True,
    ),
    "links": Layout(
        ("from", "to"),
        ("cost", "one_way", "closed"),
        5000,
        'Each joins two areas. Cost is 1 if blank, and can be like if(weather = "Rain", closed, 1).',
        {"one_way": YES_OR_NO, "closed": YES_OR_NO},
        takes_more=True,
    ),
    "forces": Layout(
        ("name", "side"),
        ("area", "arrives", "hidden", "speed", "sight"),
        2000,
        "Each gets a seat. Arrives is the period in which it enters. Any column that you add is a value.",
        {"hidden": YES_OR_NO},
        takes_more=True,
    ),
    "values": Layout(
        ("name", "of"),
        ("start", "least", "most", "seen_by", "formula", "kind", "divided"),
        200,
        "What the game keeps count of. One with a Formula is worked out. Divided lets forces split.",
        {"of": OF, "seen_by": ("everyone", "own side", "umpires"), "kind": KINDS, "divided": YES_OR_NO},
    ),
    "buttons": Layout(
        ("name", "of"),
        ("who", "asks", "only_if", "once_per", "if_late"),
        100,
        "What players press. Asks is such as losses: number; target: force; how: raid / siege.",
        {
            "of": OF,
            "who": ("commander", "staff", "umpire"),
            "once_per": ("period", "day", "game"),
            "if_late": ("refuse", "accept"),
        },
    ),
    "rules": Layout(
        ("id",),
        ("text", "when", "for_each", "if", "do"),
        500,
        "One effect a row, such as add 1 to water. A row with no ID goes on with the rule above.",
        {"when": MOMENTS, "for_each": (*OF, "bid")},
    ),
    "tables": Layout(
        ("table",),
        ("from", "to", "result"),
        2000,
        "For lookup. A blank From or To is open-ended. For a two-way table, add columns in place of Result.",
        takes_more=True,
    ),
    "decks": Layout(
        ("deck", "card"),
        ("copies", "text", "side"),
        500,
        "With no Side the deck is shared. Write each to give every side its own, or name one side.",
    ),
    "contests": Layout(
        ("name", "budget"),
        ("over", "if_late"),
        20,
        "Each side spreads its Budget face down, Over such as areas where worth > 0.",
        {"if_late": ("open", "lapse")},
    ),
}
