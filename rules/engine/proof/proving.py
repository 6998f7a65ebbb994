"""`verify --rules`: the plain checks and the rehearing, with whichever fault comes first."""

from rules import registry
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from rules.engine.proof.rehearing import Rehearing


def prove(verifier: Verifier) -> Rehearing:
    """A forged outcome may break the plain checks only later, as when it leads to an impossible position."""
    fault = None
    try:
        verifier.verify()
    except Unsound as unsound:
        if (fault := unsound).seq <= 1:
            raise
    rehearing = Rehearing(verifier.ruleset, registry.RELEASE, verifier.seed)
    sound = verifier.face_up(fault.seq - 1 if fault else None)
    rehearing.hear(sound, whole=not (fault or verifier.found.face_down))
    if fault:
        raise fault
    return rehearing
