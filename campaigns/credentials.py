"""Join codes and tokens. Only their digests are stored."""

import hmac
import secrets
from collections.abc import Collection
from hashlib import sha256

from django.db import transaction

from campaigns import statements
from campaigns.models import Campaign, Seat, Token
from rules import seats

# No character that is easily read as another: 0/O/Q, 1/I/L, 2/Z, 5/S, 6/G, 8/B, U/V.
CODE_ALPHABET = "ACDEFHJKMNPRTWXY3479"
CODE_LENGTH = 10


def lay(campaign: Campaign, standing: Collection[seats.Seat]) -> None:
    """Make these the campaign's seats. One that goes, or comes back, takes no holder with it.

    A name that comes back on the other side gets a row of its own, and so none of the old one's receipts.
    """
    rows = {row.at_table: row for row in Seat.ever.filter(campaign=campaign)}
    for each in standing:
        if each not in rows:
            rows[each] = Seat(campaign=campaign, name=each.name, role=each.role, side=each.side or "")
    wanted = set(standing)
    for each, row in sorted(rows.items(), key=lambda pair: pair[0] in wanted):  # Those that go come first.
        if row.pk is None or row.withdrawn == (each in wanted):
            row.withdrawn = each not in wanted
            row.issue = max(other.issue for other in rows.values() if other.name == row.name)
            reissue(row)


def reissue(seat: Seat, sparing: str = "") -> None:
    """A new join code. The old one stops working, and so does each token but the one with that digest."""
    _give_new_code(seat)
    seat.tokens.exclude(digest=sparing).delete()


def join_code(seat: Seat) -> str:
    """Derived from the campaign's key, so that a lost seat card can be printed again."""
    mac = hmac.digest(
        bytes.fromhex(seat.campaign.signing_key), f"join:{seat.name}:{seat.issue}".encode(), "sha256"
    )
    number, base = int.from_bytes(mac), len(CODE_ALPHABET)
    code = "".join(CODE_ALPHABET[number // base**place % base] for place in range(CODE_LENGTH))
    return f"{code[:5]}-{code[5:]}"


def new_token(seat: Seat) -> str:
    token = secrets.token_hex(16)
    Token.objects.create(digest=_digest(token), seat=seat)
    return token


def by_token(token: str) -> Seat | None:
    return statements.seat_by_token(_digest(token))


@transaction.atomic
def join(code: str) -> tuple[Seat, str] | None:
    """The seat and a new token. The lock keeps a token from slipping in behind a reissue."""
    seat = Seat.objects.select_for_update(no_key=True).filter(code_digest=_code_digest(code)).first()
    return (seat, new_token(seat)) if seat else None


def _give_new_code(seat: Seat) -> None:
    while True:
        seat.issue += 1
        seat.code_digest = _code_digest(join_code(seat))
        if not Seat.ever.filter(code_digest=seat.code_digest).exists():
            seat.save()
            return


def _code_digest(code: str) -> str:
    return _digest("".join(filter(str.isalnum, code)).upper())


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
