"""The hash chain and its signed checkpoints. docs/log-format.md is the specification."""

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from rules.values import Frozen

GENESIS = "0" * 64


class Entry(NamedTuple):
    seq: int
    audience: str
    body: str  # The exact text that was hashed.
    hash: str


class BrokenChain(Exception):
    def __init__(self, seq: int) -> None:
        super().__init__(f"Entry {seq} does not follow from the entries before it.")
        self.seq = seq


def digest_of(body: str) -> str:
    return sha256(body.encode()).hexdigest()


def link(previous: str, seq: int, public: bool, digest: str) -> str:
    return sha256(f"{previous}:{seq}:{'public' if public else 'secret'}:{digest}".encode()).hexdigest()


class Checkpoint(Frozen):
    """The server's signed word that a campaign's log had this hash at this position."""

    campaign: str
    seq: int
    hash: str
    signature: str


_key = lru_cache(maxsize=1000)(Ed25519PrivateKey.from_private_bytes)  # Loading one costs as much as signing.


def public_key_of(signing_key: bytes) -> str:
    return _key(signing_key).public_key().public_bytes_raw().hex()


def sign(signing_key: bytes, campaign: str, seq: int, chain_hash: str) -> Checkpoint:
    signature = _key(signing_key).sign(_statement(campaign, seq, chain_hash))
    return Checkpoint(campaign=campaign, seq=seq, hash=chain_hash, signature=signature.hex())


def is_signed(checkpoint: Checkpoint, public_key: str) -> bool:
    statement = _statement(checkpoint.campaign, checkpoint.seq, checkpoint.hash)
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(
            bytes.fromhex(checkpoint.signature), statement
        )
    except (InvalidSignature, ValueError):
        return False
    return True


def _statement(campaign: str, seq: int, chain_hash: str) -> bytes:
    return f"watchkeeper-checkpoint:{campaign}:{seq}:{chain_hash}".encode()
