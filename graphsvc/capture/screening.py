"""The whole judgement on one message, short of what only the stored group can tell."""

from typing import NamedTuple

from graphsvc.capture.claims import Strength
from graphsvc.capture.cleaning import OWN_ROLES, scrubbed, text_of, without_headings
from graphsvc.capture.noise import noise_name
from graphsvc.capture.sentences import Sentence, sentences
from graphsvc.capture.signals import Finding, Signal, findings
from graphsvc.model.capture import CaptureSettings, Message
from graphsvc.model.names import name_key

MINIMUM_CHARACTERS = 20
KEPT_CHARACTERS = 2_000
_READ_CHARACTERS = 20_000
_READ_SENTENCES = 200
_NEEDED = {"low": Strength.MARKED, "normal": Strength.PLAIN, "high": Strength.WEAK}


class Kept(NamedTuple):
    signal: Signal
    text: str
    sentence: Sentence
    """The one that carries the signal."""


class Skipped(NamedTuple):
    reason: str
    pattern: str | None = None


def screen(message: Message, settings: CaptureSettings) -> Kept | Skipped:
    if name_key(message.role) not in OWN_ROLES:
        return Skipped("not_user")
    # Noise is sought before headings go, since a briefing is known by its heading.
    typed = scrubbed(text_of(message.content))[:_READ_CHARACTERS]
    text = without_headings(typed)
    if len(text) < MINIMUM_CHARACTERS:
        return Skipped("too_short")
    if pattern := noise_name(typed) or noise_name(text) or settings.noise_name(typed):
        return Skipped("noise", pattern)
    parts = sentences(text)
    best = _strongest(parts)
    if best and best.strength >= _NEEDED[settings.sensitivity]:
        return Kept(best.signal, _cut(text, parts, best.sentence.start), best.sentence)
    moods = {part.mood for part in parts}
    return Skipped("question" if "question" in moods else "task" if "order" in moods else "no_signal")


def _strongest(parts: list[Sentence]) -> Finding | None:
    found = findings(parts[:_READ_SENTENCES])
    best = max(found, key=_rank, default=None)
    # A statement among many orders and questions is the background to a task.
    if best and sum(part.mood != "statement" for part in parts) > 2 * len(found):
        return best._replace(strength=Strength(best.strength - 1))
    return best


def _rank(finding: Finding) -> tuple[bool, bool, Strength]:
    return finding.strength >= Strength.PLAIN, finding.signal != "fact", finding.strength


def _cut(text: str, parts: list[Sentence], signal_at: int) -> str:
    """Whole sentences up to the limit: from the start, or from the signal if that would be lost."""
    signal_end = next(part.end for part in parts if part.start == signal_at)
    start = 0 if signal_end <= KEPT_CHARACTERS else signal_at
    limit = start + KEPT_CHARACTERS
    end = max((part.end for part in parts if start < part.end <= limit), default=None)
    return text[start:end] if end else text[start:limit].rsplit(" ", 1)[0]
