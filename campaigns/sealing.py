"""Values that a client keeps for the server. Only a server with the campaign's key can read or make one.

Tokens and receipts hold them for good, so a sealed type keeps its name and its fields in every release.
A new field comes last, with a default.
"""

import hmac
from functools import cache, lru_cache
from typing import Any, TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from pydantic import TypeAdapter

from campaigns.models import Campaign

T = TypeVar("T")


def seal(campaign: Campaign, value: object, *bound_to: str) -> str:
    """As hex. Its length shows, so a secret in it must be of one length."""
    kind: type = type(value)
    return (
        _cipher(campaign.signing_key).encrypt(_shape(kind).dump_json(value), _context(kind, bound_to)).hex()
    )


def unseal(campaign: Campaign, kind: type[T], sealed: str, *bound_to: str) -> T | None:
    """None unless this campaign sealed just such a thing, bound to the same texts."""
    try:
        text = _cipher(campaign.signing_key).decrypt(bytes.fromhex(sealed), _context(kind, bound_to))
    except (InvalidTag, ValueError):
        return None
    shape: Any = kind
    value: T = _shape(shape).validate_json(text)
    return value


def _context(kind: type, bound_to: tuple[str, ...]) -> list[bytes]:
    return [text.encode() for text in (kind.__name__, *bound_to)]


@cache
def _shape(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@lru_cache(maxsize=1000)
def _cipher(signing_key: str) -> AESSIV:
    return AESSIV(hmac.digest(bytes.fromhex(signing_key), b"sealing", "sha512"))
