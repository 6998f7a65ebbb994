"""Which of two releases came first."""

from packaging.version import Version

FIRST = "0.1.0"  # Its campaigns do not say which release decides them.


def is_before(one: str, other: str) -> bool:
    """Raises ValueError if either is no version."""
    return Version(one) < Version(other)
