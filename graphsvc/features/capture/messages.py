"""Passive capture: screen each message, then pass what is kept through the group's gates."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import prometheus_client

from graphsvc.contract.capture import (
    AUTO_CAPTURE,
    Captured,
    CaptureReport,
    CaptureStatus,
    Conversation,
    Message,
)
from graphsvc.contract.errors import CredentialInText, Invalid, OverLimit, SchemaViolation
from graphsvc.contract.fields import validated
from graphsvc.contract.knowledge import KeyedValue
from graphsvc.contract.writes import Write
from graphsvc.core.caller import Caller
from graphsvc.core.reviews.drafts import file_held
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.episode_offer import EpisodeOffer, offer_episode
from graphsvc.core.writing.outcomes import Duplicate, Held, Stored
from graphsvc.core.writing.path import write
from graphsvc.core.writing.proposal import captured_digest
from graphsvc.core.writing.submission import check_text, submit
from graphsvc.features.capture.message_offer import MessageOffer
from graphsvc.features.knowledge import observe
from graphsvc.language.models.embeddings import Embedder
from graphsvc.language.screening.corrections import corrected_claim
from graphsvc.language.screening.judge import Judge
from graphsvc.language.screening.preferences import preference_in
from graphsvc.language.screening.screening import Kept, Skipped, screen
from graphsvc.model.groups import PERSONAL
from graphsvc.model.names import digest
from graphsvc.model.reviews import StoredReview
from graphsvc.model.times import from_microseconds, to_microseconds
from graphsvc.store.groups import GroupTransaction
from graphsvc.store.writing.capture import count_tagged

_MINUTE = 60_000_000
_MESSAGES = prometheus_client.Counter(
    "graphsvc_capture_messages", "Messages offered to passive capture.", ["status", "reason"]
)


@cache
def _judge(embedder: Embedder) -> Judge | None:
    return Judge.using(embedder.embed)


def capture(caller: Caller, conversation: Conversation) -> CaptureReport:
    caller.group(conversation.group, "write")
    check_text(conversation.model_dump(include={"source_id", "tags"}))
    results = [_capture(caller, conversation, message) for message in conversation.messages]
    for result in [] if conversation.dry_run else results:
        _MESSAGES.labels(result.status, result.reason).inc()
    skips = Counter(result.reason for result in results if result.status == "skipped")
    return CaptureReport(results=results, counts=Counter(each.status for each in results), skipped=skips)


def _capture(caller: Caller, conversation: Conversation, message: Message) -> Captured:
    settings = caller.group(conversation.group).resource.capture
    verdict = screen(message, settings, _judge(caller.memory.embedder))
    if isinstance(verdict, Skipped):
        return Captured(status="skipped", reason=verdict.reason, pattern=verdict.pattern)
    if conversation.dry_run:
        return Captured(status="kept", reason=verdict.signal, type=verdict.signal)
    # A client's clock that runs ahead must not hide a memory until that time comes.
    now = from_microseconds(caller.memory.clock.now())
    kept = _Capture(caller, conversation, verdict, min(message.timestamp or now, now))
    try:
        result = kept.store()
    except CredentialInText as refusal:
        return Captured(status="skipped", reason=refusal.code)
    return kept.learn(result) if verdict.signal == "preference" and result.status != "skipped" else result


@dataclass
class _Capture:
    caller: Caller
    conversation: Conversation
    kept: Kept
    at: datetime

    def store(self) -> Captured:
        caller, group = self.caller, self.caller.group(self.conversation.group)
        said = self._offer(self.kept.text)
        # "No, it is Monday, not Friday" is compared as the claim that it makes: "it is Monday".
        claim = self._offer(corrected_claim(self.kept.sentence)) if self.kept.signal == "correction" else said
        offer = MessageOffer(said, claim, self.kept, self._digest)
        with editing(caller, group, "write") as edit:
            if self._is_in_a_burst(edit.tx) and not offer.repeated(edit.tx):
                return Captured(status="skipped", reason="rate_limited")
            match write(edit, offer):
                case Stored(ids):
                    return self._result("stored", episode_id=ids[0])
                case Held() as held:
                    return self._file(edit, offer, held)
                case Duplicate(episode_id, review_id):
                    return self._result("duplicate", episode_id=episode_id, review_id=review_id)

    def learn(self, result: Captured) -> Captured:
        """Count a preference towards the speaker's own knowledge, whichever group took the message."""
        key, value = preference_in(self.kept.sentence)
        evidence = [result.episode_id] if result.episode_id and self.conversation.group == PERSONAL else []
        occasion = digest(self.conversation.source_id, self._digest)
        try:
            claim = validated(
                KeyedValue, {"category": "preference", "key": key, "value": value, "source": "observed"}
            )
            outcome = observe(
                self.caller, claim, self.at, occasion, evidence=evidence, tags=self.conversation.tags
            )
        except (Invalid, OverLimit, SchemaViolation):
            # The message is kept all the same; it only makes no entry.
            return result
        if isinstance(outcome, StoredReview):
            message = f"{claim.in_words()} differs from what is known; see review {outcome.id}."
            return result.model_copy(
                update={"status": "conflict", "review_id": outcome.id, "message": message}
            )
        return result.model_copy(update={"message": outcome and outcome.message})

    @property
    def _digest(self) -> str:
        return captured_digest(self.kept.text, self.conversation.tags)

    def _offer(self, text: str) -> EpisodeOffer:
        group = self.caller.group(self.conversation.group)
        body = {
            "content": text,
            "type": self.kept.signal,
            "source": "message",
            "source_id": self.conversation.source_id,
            "tags": [AUTO_CAPTURE, *self.conversation.tags],
            "valid_at": self.at,
        }
        return offer_episode(self.caller, group, submit(self.caller, group, validated(Write, body)))

    def _is_in_a_burst(self, tx: GroupTransaction) -> bool:
        at = to_microseconds(self.at)
        recent = count_tagged(tx, self.caller.principal.id, AUTO_CAPTURE, at - _MINUTE, at)
        return recent >= tx.group.resource.capture.per_minute

    def _file(self, edit: Edit, offer: MessageOffer, held: Held) -> Captured:
        # It can replace a claim only from that claim's own date on.
        start = max([self.at, *(candidate.valid_at for candidate in held.candidates)])
        body = offer.said.submission.write.model_copy(update={"valid_at": start})
        review_id = file_held(edit, held, [body], fingerprint=offer.fingerprint).id
        if not held.candidates:
            return self._result("draft", review_id=review_id)
        message = f"This correction contradicts a note, which holds until you settle review {review_id}."
        return self._result("conflict", review_id=review_id, message=message)

    def _result(self, status: CaptureStatus, **fields: str | None) -> Captured:
        return Captured(status=status, reason=self.kept.signal, type=self.kept.signal, **fields)
