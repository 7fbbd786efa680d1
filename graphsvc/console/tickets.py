"""Sign-in links. One holds a ticket in place of the key, since scrollback and browser history keep links.

Whoever has the admin key can make a ticket with no request. The service trades it for the key once.
"""

import hmac
import time
from dataclasses import dataclass, field

MINUTES = 15
_LIFETIME_MS = MINUTES * 60_000


def sign_in_link(url: str, admin_key: str) -> str:
    # A browser never sends the fragment, so no access log sees it.
    return f"{url}/#ticket={make_ticket(admin_key, now_ms())}"


def make_ticket(admin_key: str, made: int) -> str:
    signature = hmac.new(admin_key.encode(), f"console ticket {made}".encode(), "sha256").hexdigest()
    return f"{made:x}-{signature[:32]}"


def now_ms() -> int:
    return time.time_ns() // 1_000_000


@dataclass
class TicketDesk:
    # What was spent is forgotten on a restart, so older tickets are void.
    opened: int = field(default_factory=now_ms)
    spent: set[int] = field(default_factory=set)

    def redeem(self, ticket: str, admin_key: str) -> bool:
        try:
            made = int(ticket.partition("-")[0], 16)
        except ValueError:
            return False
        is_fresh = max(self.opened, now_ms() - _LIFETIME_MS) <= made <= now_ms() and made not in self.spent
        if not (is_fresh and ticket.isascii() and hmac.compare_digest(ticket, make_ticket(admin_key, made))):
            return False
        self.spent.add(made)
        return True
