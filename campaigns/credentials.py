"""Join codes and tokens. Only their digests are stored."""

import hmac
import re
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from django.db import transaction

from campaigns import sealing, statements
from campaigns.models import Campaign, Seat, Token
from campaigns.stamps import stamp_of
from rules import seats

# No character that is easily read as another: 0/O/Q, 1/I/L, 2/Z, 5/S, 6/G, 8/B, U/V.
CODE_ALPHABET = "ACDEFHJKMNPRTWXY3479"
CODE_LENGTH = 10

_expected: ContextVar[dict[str, Seat | None]] = ContextVar("expected")  # By digest. None until it is read.


class Holder(NamedTuple):
    """What a token has sealed in it, after its campaign's ID."""

    seat: str
    issue: int
    nonce: str


class Pass(NamedTuple):
    seat: str
    issue: int
    restored_at: datetime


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
    _expected.get({}).clear()


def join_code(seat: Seat) -> str:
    """Derived from the campaign's key, so that a lost seat card can be printed again."""
    mac = hmac.digest(
        bytes.fromhex(seat.campaign.signing_key), f"join:{seat.name}:{seat.issue}".encode(), "sha256"
    )
    number, base = int.from_bytes(mac), len(CODE_ALPHABET)
    code = "".join(CODE_ALPHABET[number // base**place % base] for place in range(CODE_LENGTH))
    return f"{code[:5]}-{code[5:]}"


def new_token(seat: Seat) -> str:
    token = _token_for(seat.campaign, seat.name, seat.issue)
    Token.objects.create(digest=_digest(token), seat=seat)
    return token


def by_token(token: str) -> Seat | None:
    digest, expected = _digest(token), _expected.get({})
    if not expected.get(digest):
        expected |= statements.seats_by_token({digest, *expected})
    return expected.pop(digest, None) or _readmit(token)


@contextmanager
def expecting(tokens: Iterable[str]) -> Iterator[None]:
    """This thread is about to ask for each of these, so the first question reads them all."""
    before = _expected.set(dict.fromkeys(map(_digest, tokens)))
    try:
        yield
    finally:
        _expected.reset(before)


def awaited(token: str) -> Seat | None:
    """The unsaved seat of a token that will work once the seat, or its reissue, has been recovered."""
    campaign, holder = _holder_of(token)
    if holder and not Seat.ever.filter(campaign=campaign, name=holder.seat, issue__gte=holder.issue).exists():
        return Seat(campaign=campaign, name=holder.seat, issue=holder.issue)
    return None


def pass_of(seat: Seat) -> str:
    """For a page, whose scripts cannot read its token, to take to the next laptop's address."""
    return sealing.seal(seat.campaign, Pass(seat.name, seat.issue, stamp_of(seat.campaign).restored_at))


def redeem(campaign: Campaign, seat: str, sealed: str) -> str | None:
    """None for a false or outdated pass. Only a server that was restored since gives a token for it."""
    shown = sealing.unseal(campaign, Pass, sealed)
    if not shown or shown.seat != seat or campaign.seats.filter(name=seat, issue__gt=shown.issue).exists():
        return None
    return (
        _token_for(campaign, seat, shown.issue) if shown.restored_at < stamp_of(campaign).restored_at else ""
    )


def _token_for(campaign: Campaign, seat: str, issue: int) -> str:
    return campaign.id.hex + sealing.seal(campaign, Holder(seat, issue, secrets.token_hex(8)))


def _holder_of(token: str) -> tuple[Campaign, Holder] | tuple[None, None]:
    campaign = Campaign.objects.filter(pk=token[:32]).first() if re.match("[0-9a-f]{64}", token) else None
    holder = campaign and sealing.unseal(campaign, Holder, token[32:])
    return (campaign, holder) if campaign and holder else (None, None)


def _readmit(token: str) -> Seat | None:
    """A restore has lost the tokens that were given out after its backup. Each vouches for itself."""
    campaign, holder = _holder_of(token)
    same = Seat.objects.filter(campaign=campaign, name=holder.seat, issue=holder.issue) if holder else None
    if same is None or not same.exists():
        return None
    with transaction.atomic():
        for seat in same.select_for_update(no_key=True):
            Token.objects.get_or_create(digest=_digest(token), seat=seat)
    return next(iter(statements.seats_by_token([_digest(token)]).values()), None)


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
