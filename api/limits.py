"""How much a request may bring. docs/api.md states these."""

JSON_BYTES = 1_000_000
PAGE_EVENTS = 1000
