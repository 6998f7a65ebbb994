"""Entries: how they are chained, written, read, replayed, exported and verified."""
