"""An export is JSON Lines: one entry a line, then a signed checkpoint. See docs/log-format.md."""

from collections.abc import Iterable, Iterator
from typing import Literal

from rules.engine.log.chain import Checkpoint, Entry, digest_of
from rules.engine.play.views import face_down
from rules.seats import Seat
from rules.values import Digest, Strict


class FaceUp(Strict):
    seq: int
    digest: Digest
    hash: Digest
    body: str


class Sealed(Strict):
    seq: int
    sealed: Literal[True]
    digest: Digest
    hash: Digest


class Closing(Strict):
    checkpoint: Checkpoint


def lines(entries: Iterable[Entry], eyes: Seat, checkpoint: Checkpoint) -> Iterator[str]:
    for entry in entries:
        if eyes.sees(entry.audience):
            line = FaceUp(seq=entry.seq, digest=digest_of(entry.body), hash=entry.hash, body=entry.body)
            yield line.model_dump_json(ensure_ascii=True) + "\n"
        else:
            yield face_down(entry).model_dump_json() + "\n"
    yield Closing(checkpoint=checkpoint).model_dump_json() + "\n"
