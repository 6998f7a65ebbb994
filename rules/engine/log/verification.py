"""Checks an export with nothing but the export. docs/verifying.md says what that proves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from typing import IO, Any

from packaging.version import Version
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from rules import registry
from rules.engine.corrections.replacements import HistoryCorrected, Replacement, SecretResealed, overlay_of
from rules.engine.desk.departures import SeatRemoved
from rules.engine.desk.ending import CampaignEnded
from rules.engine.desk.founding import CampaignCreated
from rules.engine.desk.provenance import ForkBegan, ReleaseChanged
from rules.engine.desk.recovery import CampaignRestored, RecoveryBegan, RecoveryEnded
from rules.engine.desk.score import PointsAwarded, ResultCorrected
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.log.chain import GENESIS, Checkpoint, Entry, digest_of, is_signed, link
from rules.engine.log.codec import codec_for
from rules.engine.log.dice_check import DiceCheck
from rules.engine.log.export import Closing, FaceUp, Sealed
from rules.engine.log.findings import Findings, Unsound
from rules.engine.log.records import Opened, ShownEvent
from rules.engine.log.releases import FIRST
from rules.engine.log.replay import replay
from rules.lifecycle import SeatAdded
from rules.malformed.repeats import read_json, repeated
from rules.ruleset import Ruleset
from rules.seats import EVERYONE

AFTER_THE_END = (
    *(SeatAdded, SeatReissued, SeatRemoved, PointsAwarded, ResultCorrected),
    *(CampaignRestored, RecoveryBegan, RecoveryEnded),
)
_read_line: Callable[[str], FaceUp | Sealed | Closing] = TypeAdapter(FaceUp | Sealed | Closing).validate_json


@dataclass
class Verifier:
    """`lines` is read once for the chain, and again for the dice and the replay."""

    lines: Callable[[], Iterable[str]]
    digests: IO[bytes]  # Scratch space, so that memory does not grow with the log.
    saved: Sequence[Checkpoint] = ()
    found: Findings = field(default_factory=Findings)

    def __post_init__(self) -> None:
        self._hash, self.seed, self._last_correction = GENESIS, b"", 0
        self.ruleset: Ruleset[Any]
        self.closing: Checkpoint
        self._created: CampaignCreated
        self._parents_hash, self._is_own = GENESIS, False
        self._dice, self._newest = DiceCheck(), registry.RELEASE
        self._corrections: list[Entry] = []
        self._copied: dict[tuple[int, str, str], tuple[int, Replacement]] = {}
        self._seals: dict[str, int] = {}
        self._ordinals: dict[str, tuple[str, int]] = {}
        self._ruled_labels: set[str] = set()

    def verify(self) -> Findings:
        try:
            self._check_chain()
        except Unsound as fault:
            if self._newest == registry.RELEASE:
                raise
            raise Unsound(f"{fault} Release {self._newest} wrote it, so try a newer Watchkeeper.") from None
        if not self.found.face_down:
            self._replay(self._with_dice_checked())
        elif self.found.ended:
            raise Unsound(
                f"Entry {self.found.first_face_down}: it is face down, though the end opens everything."
            )
        return self.found

    def face_up(self, last: int | None = None) -> Iterator[Entry]:
        """The entries before the first that is face down. `verify` must have passed them."""
        for line in islice(self._parsed(), last):
            if not isinstance(line, FaceUp):
                return
            yield Entry(line.seq, from_json(line.body)["audience"], line.body, line.hash)

    def _check_chain(self) -> None:
        lines = self._parsed(closely=True)
        for line in lines:
            if isinstance(line, Closing):
                self.closing = line.checkpoint
                self._check_closing(line.checkpoint)
                if next(lines, None):
                    raise Unsound(
                        f"Entry {self.found.entries + 1}: there is more after the closing checkpoint."
                    )
                return
            self._check_entry(line)
        if not self.found.entries:
            raise Unsound("This is not a Watchkeeper export: it is empty.")
        raise Unsound(
            f"Entry {self.found.entries + 1}: the file is cut off here, with no closing checkpoint."
        )

    def _parsed(self, *, closely: bool = False) -> Iterator[FaceUp | Sealed | Closing]:
        for seq, text in enumerate(texts := filter(str.strip, self.lines()), start=1):
            try:
                line = _read_line(text)
                if closely:
                    _require_one_reading(seq, text)
                yield line
            except ValidationError:
                if seq == 1:
                    raise Unsound(
                        "This is not a Watchkeeper export: its first line is not an entry."
                    ) from None
                cut = "" if next(texts, None) else " It is the last, so the file may be cut off."
                raise Unsound(f"Entry {seq}: this line is damaged, or is not an entry.{cut}") from None

    def _check_entry(self, line: FaceUp | Sealed) -> None:
        seq = self.found.entries = self.found.entries + 1
        if line.seq != seq:
            raise Unsound(f"Entry {seq}: entry {line.seq} stands here, so one is missing, added or moved.")
        if isinstance(line, FaceUp) and digest_of(line.body) != line.digest:
            raise Unsound(f"Entry {seq}: its body has been changed, and does not match its digest.")
        if isinstance(line, FaceUp):
            _require_one_reading(seq, line.body)
        if seq == 1:
            self._begin(line)
        event = self._read(seq, line.body) if isinstance(line, FaceUp) else None
        if link(self._hash, seq, event is not None and event.audience == EVERYONE, line.digest) != line.hash:
            hidden = event is None and link(self._hash, seq, True, line.digest) == line.hash
            why = "it is public, but has been turned face down" if hidden else "its hash does not follow"
            raise Unsound(f"Entry {seq}: {why}.")
        self._hash = line.hash
        self._check_inheritance(seq, event, line.digest)
        self.digests.seek(32 * (seq - 1))
        self.digests.write(bytes.fromhex(line.digest))
        for checkpoint in self.saved:
            if checkpoint.seq == seq and checkpoint.hash != line.hash:
                why = "so the log was rewritten"
                if self.found.restores or isinstance(event and event.data, CampaignRestored):
                    why += ". It says that it was restored from a backup, which may account for that"
                raise Unsound(f"Entry {seq}: the saved checkpoint has another hash, {why}.")
        if self.found.ended and not (event and isinstance(event.data, AFTER_THE_END) and not event.labels):
            raise Unsound(f"Entry {seq}: it comes after the end of the campaign.")
        if event and isinstance(line, FaceUp):
            self._check_event(event, Entry(seq, event.audience, line.body, line.hash))
        else:
            self.found.face_down += 1
            self.found.first_face_down = self.found.first_face_down or seq

    def _check_inheritance(self, seq: int, event: ShownEvent | None, digest: str) -> None:
        if not (parent := self.found.parent):
            return
        if seq <= parent.seq:
            previous, digest = (GENESIS, parent.first_digest) if seq == 1 else (self._parents_hash, digest)
            self._parents_hash = link(previous, seq, event is not None and event.audience == EVERYONE, digest)
        if seq == parent.seq and self._parents_hash != parent.hash:
            raise Unsound(f"Entry {seq}: the entries up to here are not those of the parent that it names.")
        self._is_own |= seq == parent.seq + 1 > 1 and event is not None and isinstance(event.data, ForkBegan)

    def _begin(self, line: FaceUp | Sealed) -> None:
        try:
            data = from_json(line.body if isinstance(line, FaceUp) else "")["data"]
            if isinstance(data["log_format"], int) and data["log_format"] > 1:
                raise Unsound(f"Entry 1: log format {data['log_format']} needs a newer Watchkeeper.")
            self._created = created = CampaignCreated.model_validate(data)
        except (ValueError, LookupError, TypeError):
            raise Unsound("Entry 1: it is not the face-up set-up of a campaign.") from None
        if created.ruleset not in registry.installed():
            raise Unsound(f"Entry 1: its ruleset, {created.ruleset!r}, is not installed here.")
        self.ruleset = registry.installed()[created.ruleset]
        self.found.name, self.found.seed_chosen = created.name, created.seed_chosen
        self.found.public_key, self.found.parent = created.public_key, created.forked_from
        for checkpoint in self.saved:
            if checkpoint.campaign != created.id:
                raise Unsound("Entry 1: the saved checkpoint is of another campaign.")
            if not is_signed(checkpoint, created.public_key):
                raise Unsound("Entry 1: its key did not sign the saved checkpoint.")

    def _check_event(self, event: ShownEvent, entry: Entry) -> None:
        seq, data = event.seq, event.data
        self._check_reveal(event)
        self._check_labels(event)
        self.found.restores += isinstance(data, CampaignRestored)
        if isinstance(data, CampaignCreated | ReleaseChanged | ForkBegan):
            with suppress(ValueError):
                self._newest = max(self._newest, data.release or FIRST, key=Version)
        if event.seal:
            self._seals[event.seal] = seq
        if isinstance(data, HistoryCorrected):
            self.found.corrections += data.effective_at > self._last_correction
            self._last_correction = data.effective_at
            self._corrections.append(entry)
            self._ruled_labels.update(
                data.free_labels, *(each.labels for each in self._carried(entry, event))
            )
        elif isinstance(data, CampaignEnded):
            self.seed, self.found.ended = _unhex(data.seed), True
            if sha256(self.seed).hexdigest() != self._created.seed_hash:
                raise Unsound(f"Entry {seq}: this is not the dice seed that entry 1 promised.")

    def _check_reveal(self, event: ShownEvent) -> None:
        unopened = set(event.data.opens())
        for opened in event.opened:
            sealed = self._sealed(event.seq, opened)
            latest = self._seals.get(sealed.seal or "", 0)
            if sealed.seal not in unopened or not event.data.agrees_with(sealed.data):
                raise Unsound(f"Entry {event.seq}: it does not show what entry {opened.seq} sealed.")
            if latest > max(opened.seq, self._last_correction):
                raise Unsound(
                    f"Entry {event.seq}: it opens entry {opened.seq}, which entry {latest} revised."
                )
            unopened.remove(sealed.seal)
            self.found.secrets_opened += 1
        if unopened:
            raise Unsound(f"Entry {event.seq}: it reveals something that no entry sealed.")

    def _sealed(self, seq: int, opened: Opened) -> ShownEvent:
        self.digests.seek(32 * (min(max(opened.seq, 1), seq) - 1))
        if not 1 <= opened.seq < seq or self.digests.read(32).hex() != digest_of(opened.body):
            raise Unsound(f"Entry {seq}: what it opens is not what entry {opened.seq} sealed.")
        sealed = self._read(seq, opened.body)
        if isinstance(sealed.data, SecretResealed):
            self.found.secrets_set_by_ruling += 1
            return self._read(seq, opened.body, sealed.data.sealed)
        return sealed

    def _check_labels(self, event: ShownEvent) -> None:
        """A server that could skip to a label of its choice could choose its dice."""
        for label in () if self.found.face_down else event.labels:
            kind, when, ordinal, reroll = [*label.rsplit("/", 3), "", "", ""][:4]
            latest, highest = self._ordinals.get(kind, (when, 0))
            highest = highest if latest == when else 0
            while (
                label != (following := f"{kind}/{when}/{highest + 1}/0") and following in self._ruled_labels
            ):
                highest += 1
            in_turn = (ordinal, reroll) == (str(highest + 1), "0")
            if not in_turn and label not in self._ruled_labels:
                raise Unsound(f"Entry {event.seq}: the roll {label!r} is out of turn.")
            self._ordinals[kind] = when, highest + in_turn

    def _check_closing(self, closing: Checkpoint) -> None:
        last = self.found.entries
        if not last:
            raise Unsound("Entry 1: it is missing.")
        if (closing.campaign, closing.seq, closing.hash) != (self._created.id, last, self._hash):
            place = last + 1 if closing.seq > last else last
            raise Unsound(f"Entry {place}: the log ends at {last}, but that is not what was signed.")
        if self.found.parent and not self._is_own:
            raise Unsound("Entry 1: it says that this is a fork, but no fork begins where it says.")
        if not is_signed(closing, self._created.public_key):
            raise Unsound(f"Entry {last}: the closing checkpoint is not signed by the campaign's key.")
        for checkpoint in self.saved:
            if checkpoint.seq > last:
                raise Unsound(
                    f"Entry {last + 1}: it is missing, though the saved checkpoint is at {checkpoint.seq}. "
                    "If this log was saved before the checkpoint was, save it again and check that. "
                    "If not, entries have been removed."
                )

    def _with_dice_checked(self) -> Iterator[Entry]:
        for line in self._parsed():
            if isinstance(line, FaceUp):
                event = self._read(line.seq, line.body)
                entry = Entry(line.seq, event.audience, line.body, line.hash)
                for each in (event, *self._carried(entry, event)) if self.found.ended else ():
                    self._check_dice(each, carried=each is not event)
                self._replaying = line.seq
                yield entry

    def _check_dice(self, event: ShownEvent, *, carried: bool) -> None:
        if (parent := self.found.parent) and event.seq <= parent.seq:
            self._dice.inherit(event)
            return
        self.found.entered_rolls += sum(roll.entered for roll in event.dice)
        self.found.server_rolls += sum(not roll.entered for roll in event.dice)
        self.found.draws += len(event.draws)
        for wrong in self._dice.not_from(self.seed, event, carried=carried):
            raise Unsound(f"Entry {event.seq}: the {wrong} is not what the seed gives.")

    def _replay(self, entries: Iterable[Entry]) -> None:
        self._replaying = 1
        try:
            state = replay(self.ruleset, entries, overlay=overlay_of(self.ruleset, self._corrections))
            self.found.rules_changed = not self._created.fits(self.ruleset)
            broken = None if self.found.rules_changed else next(iter(self.ruleset.check(state.game)), None)
        except (LookupError, ValueError, TypeError, AttributeError):
            raise Unsound(f"Entry {self._replaying}: it cannot be replayed.") from None
        if broken:
            raise Unsound(f"Entry {state.seq}: the log replays to an impossible position. {broken}")

    def _carried(self, entry: Entry, event: ShownEvent) -> list[ShownEvent]:
        parts = event.data.replacements if isinstance(event.data, HistoryCorrected) else ()
        parts = tuple(part for part in parts if self._is_first_copy(event, part))
        bodies = (body for part in parts for body in part.events.values() if body is not None)
        return [self._read(entry.seq, entry.body, body) for body in bodies]

    def _is_first_copy(self, share: ShownEvent, part: Replacement) -> bool:
        """Each member of an audience gets the same replacement."""
        if part.audience is None:
            return True
        key = (share.data.effective_at, part.action, part.audience)
        seq, first = self._copied.setdefault(key, (share.seq, part))
        if part != first:
            raise Unsound(f"Entry {share.seq}: it corrects an action otherwise than entry {seq} does.")
        return seq == share.seq

    def _read(self, seq: int, body: str, carried: Any = None) -> ShownEvent:
        try:
            event = codec_for(self.ruleset).read_event(Entry(seq, "", body, ""), carried)
        except ValidationError:
            event = None
        if event is None or event.seq != seq or not body.startswith("{"):
            raise Unsound(
                f"Entry {seq}: its body is not an event that this Watchkeeper knows. "
                "If a newer release of it, or of the ruleset, wrote that, upgrade."
            )
        return event


def _require_one_reading(seq: int, text: str) -> None:
    """Of a key that is given twice, a person or another program may take the first value."""
    with suppress(ValueError, RecursionError):  # That is told when it is read.
        for path in repeated(read_json(text)):
            raise Unsound(f"Entry {seq}: {'.'.join(path)[:100]!r} is given twice.")


def _unhex(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        return b""
