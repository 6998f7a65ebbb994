"""The game itself, as pure Python: no database, no clock and no I/O at play time."""
