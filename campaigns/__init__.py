"""Campaigns as they are stored: the log and its one writer, seats, snapshots and the timer."""
