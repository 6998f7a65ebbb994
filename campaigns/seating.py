"""Join codes and tokens. Only their digests are stored."""

import hmac
import secrets
from collections.abc import Iterable
from hashlib import sha256

from campaigns.models import Campaign, Seat, Token
from rules import seats
from rules.seats import Role

# No character that is easily read as another: 0/O/Q, 1/I/L, 2/Z, 5/S, 6/G, 8/B, U/V.
CODE_ALPHABET = "ACDEFHJKMNPRTWXY3479"
CODE_LENGTH = 10


def lay(campaign: Campaign, new: Iterable[seats.Seat]) -> None:
    laid = {seat.name: seat for seat in campaign.seats.all()}
    for each in new:
        seat = laid.get(each.name) or Seat(campaign=campaign, name=each.name)
        # After a ruling, a name can come back on the other side. Its old holder must not come with it.
        if (seat.role, seat.side) != (each.role, each.side or ""):
            seat.role, seat.side = each.role, each.side or ""
            reissue(seat)


def reissue(seat: Seat) -> None:
    """A new join code. The old one and every token of the seat stop working."""
    _give_new_code(seat)
    seat.tokens.all().delete()


def in_care_of(umpire: Seat) -> list[Seat]:
    """The seats whose codes an umpire may hand out: none that sees more than the umpire does."""
    eyes, every = umpire.at_table, umpire.campaign.seats.order_by("id")
    return [
        seat for seat in every if eyes.speaks_for(seat.side) or (not seat.side and seat.role != Role.UMPIRE)
    ]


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
    return next(iter(Seat.objects.select_related("campaign").filter(tokens__digest=_digest(token))), None)


def by_code(code: str) -> Seat | None:
    return Seat.objects.select_related("campaign").filter(code_digest=_code_digest(code)).first()


def _give_new_code(seat: Seat) -> None:
    while True:
        seat.issue += 1
        seat.code_digest = _code_digest(join_code(seat))
        if not Seat.objects.filter(code_digest=seat.code_digest).exists():
            seat.save()
            return


def _code_digest(code: str) -> str:
    return _digest("".join(filter(str.isalnum, code)).upper())


def _digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
