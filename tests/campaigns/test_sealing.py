"""Phones keep sealed values across upgrades. These were sealed once, and must open for good."""

from datetime import UTC, datetime
from uuid import UUID

import pytest

from campaigns import sealing
from campaigns.credentials import Holder, Pass
from campaigns.models import Campaign
from campaigns.stamps import Proof, Stamp

CAMPAIGN = Campaign(signing_key="07" * 32)
NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
STAMP = Stamp(NOON, 7, "ab", NOON, 2, None, UUID(int=1), "cd")
KEPT = {
    Holder("nord", 1, "ef"): ("10048b47d316eea275d7b118ef92eb1b478870bfd54bb94bca38d7acee8e3d"),
    Pass("nord", 1, NOON): (
        "258d006b230146561f57dc096d3125b8ab033d113e1cd17b325bdc96520a105c11397640f6ba4a05fb71563cec9600945a"
    ),
    STAMP: (
        "1f355fac532551acece17e734e58de460486bc0432ad5d22eb66388abba0a38fae1e5000e0ff6b2fe085aff1509f0fd0"
        "0f9af2698eb1fc7a597f85fcbff4aaf15404ccfea762ea90c35411de5ce05c30b2e5903c75ab8c685fcc51e385c156e7"
        "ff5fadccfe2866c09af09d8686c59f17c9cc4a80c75b73f162"
    ),
    Proof(STAMP, 2, (3, 4), "01", "23"): (
        "6e6b81c41cf3a4e9e6ed14bc5a16a9f3058178ed6ca179d8250f904ce78adc5039a9076fee78d27178e9bda7867733e4"
        "ec6b6e489ae9b2c1f3f5e476202c693af81fce96af0b0ac6f712de913d1e2dea8dc824d8c7d1f636d57a49acb0bfd2e4"
        "bf8c80e6f34e4103c81218760a95a97a7a49ae9d8cb51c04c46a7a3c16e2607554b6014b1f707e3f1c6ce45d3b"
    ),
}


@pytest.mark.parametrize("value", KEPT, ids=lambda value: type(value).__name__)
def test_it_opens_as_what_it_was_and_for_nobody_else(value):
    assert sealing.unseal(CAMPAIGN, type(value), KEPT[value], "nord") == value
    assert sealing.unseal(CAMPAIGN, type(value), KEPT[value], "tromso") is None
    assert sealing.unseal(Campaign(signing_key="08" * 32), type(value), KEPT[value], "nord") is None
