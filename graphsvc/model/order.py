"""One sortable text orders all items: by start, then write, then line, then fact."""

from graphsvc.model.times import EARLIEST, Instant


def sortable(instant: Instant) -> str:
    return f"{instant - EARLIEST:016x}"


def turn(written: Instant, line: int = 0) -> str:
    """Settles ties between items with one start."""
    return f"{sortable(written)}{line:08x}"


def order(start: Instant, turn: str, item_id: str, position: int = 0) -> str:
    # The id keeps the order total across groups, so that a page never splits a tie.
    return f"{sortable(start)}{turn}{position:02x}{item_id[:8]}"


def instant_of(position: str) -> Instant:
    """The instant with which a sortable text starts."""
    return int(position[:16], 16) + EARLIEST
