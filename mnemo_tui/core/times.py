"""Times are UTC, to the second."""

from collections.abc import Callable
from datetime import UTC, datetime

Clock = Callable[[], datetime]

_SPANS = ((365 * 86400, "y"), (30 * 86400, "mo"), (86400, "d"), (3600, "h"), (60, "m"))


def to_utc(moment: datetime) -> datetime:
    """Convert a time to UTC, in whole seconds. A time without a zone counts as UTC."""
    zoned = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return zoned.astimezone(UTC).replace(microsecond=0)


def stamp(moment: datetime) -> str:
    """The one spelling used in the database and in JSON. It sorts in time order."""
    return to_utc(moment).isoformat().replace("+00:00", "Z")


def days_between(earlier: datetime, later: datetime) -> float:
    return max(0.0, (later - earlier).total_seconds() / 86400)


def age(moment: datetime, now: datetime) -> str:
    """A short age such as `5m`, `3d` or `2y`."""
    seconds = (now - moment).total_seconds()
    return next(
        (f"{int(seconds // span)}{unit}" for span, unit in _SPANS if seconds >= span), "now"
    )


def ago(moment: datetime, now: datetime) -> str:
    return "just now" if (span := age(moment, now)) == "now" else f"{span} ago"


def local(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except (OverflowError, OSError, ValueError):  # an imported date beyond the platform's range
        return moment
