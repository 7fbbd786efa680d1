"""Writing one episode: authorise, validate, extract, then gate and commit under the group's lock."""

from typing import Literal

from graphsvc.contract.errors import IdempotencyMismatch, NotFound
from graphsvc.contract.writes import Write
from graphsvc.contract.writing import AnyWritten, Drafted, Duplicate, Stored, Written
from graphsvc.core.caller import Caller
from graphsvc.core.gates import answers, dedup
from graphsvc.core.reviews.drafts import file_held, present
from graphsvc.core.writing import outcomes, path
from graphsvc.core.writing.edit import Edit, editing
from graphsvc.core.writing.episode_offer import EpisodeOffer, offer_episode
from graphsvc.core.writing.plan import Plan
from graphsvc.core.writing.remembering import AnsweredOffer, answered, outdate_answered_conflicts
from graphsvc.core.writing.submission import submit, window_size
from graphsvc.model.names import digest
from graphsvc.store.jobs import has_pending_job
from graphsvc.store.reading.episodes import episodes_with_facts
from graphsvc.store.reviews import find_review
from graphsvc.store.writing.idempotency import Receipt, find_receipt, save_receipt


def write_episode(
    caller: Caller,
    group_name: str,
    write: Write,
    idempotency_key: str | None = None,
    *,
    answering: bool = False,
) -> Written:
    """`answering` answers the dedup gate by rule, in the author's place."""
    group = caller.group(group_name, "write")
    submission = submit(caller, group, write)
    offer = offer_episode(caller, group, submission)
    with editing(caller, group, "write") as edit:
        if answering:
            offer = answered(Plan(edit.tx), offer)
        body_digest = digest("remember", write.digest()) if answering else write.digest()
        written = _once(edit, offer, idempotency_key, body_digest) if idempotency_key else _write(edit, offer)
    window = window_size(group, write)
    warnings = offer.extracted.warnings + written.warnings if written.status == "stored" else []
    if isinstance(written, Duplicate):
        warnings += dedup.not_kept(write, written.episode)
    if isinstance(offer, AnsweredOffer) and written.status == "stored":
        warnings += [
            f"This may also contradict episode {id}, which still stands." for id in offer.left_standing
        ]
    if window != (write.last_n_episodes or 0):
        warnings.append(f"last_n_episodes was {window}: only personal has a window, of 10 at most.")
    if write.human_signal and not submission.attestation:
        warnings.append(f"human_signal was ignored: you may not attest in {group_name}.")
    return written.model_copy(update={"last_n_episodes": window, "warnings": warnings})


def once_extracted(caller: Caller, group_name: str, written: AnyWritten) -> AnyWritten | None:
    """The same reply with what the episode's job recorded, or None while that is pending."""
    group, id = caller.group(group_name), written.item_id
    if has_pending_job(caller.database, caller.view_of([group]), id):
        return None
    # Neo4j shows parts of a commit before the whole; its lock is released only after that.
    with editing(caller, group, "read") as edit:
        found = episodes_with_facts(edit.tx, edit.tx.view, [id])
    if not found:
        raise NotFound(f"Episode {id} was stored, and then erased.")
    episode, facts = found[id]
    warnings = written.warnings + episode.extraction.warnings
    return written.model_copy(update={"episode": episode, "facts": facts, "warnings": warnings})


def _write(edit: Edit, offer: EpisodeOffer) -> Written:
    match path.write(edit, offer):
        case outcomes.Stored(episode_ids, doubts):
            if isinstance(offer, AnsweredOffer):
                outdate_answered_conflicts(edit, offer)
            warnings = doubts.get(episode_ids[0], [])
            return _read_back(edit, "stored", episode_ids[0]).model_copy(update={"warnings": warnings})
        case outcomes.Duplicate(episode_id):
            return _read_back(edit, "duplicate", episode_id or "")
        case outcomes.Held() as held if held.answers:
            raise answers.refusal(held)
        case held:
            review = file_held(edit, held, [offer.submission.write])
            return Drafted(review=present(edit.caller, review))


def _once(edit: Edit, offer: EpisodeOffer, idempotency_key: str, body_digest: str) -> Written:
    key = digest(edit.caller.principal.id, idempotency_key)
    receipt = find_receipt(edit.tx, key)
    if receipt is None:
        written = _write(edit, offer)
        save_receipt(edit.tx, key, Receipt(body_digest, written.status, written.item_id))
        return written
    if receipt.body_digest != body_digest:
        raise IdempotencyMismatch("This Idempotency-Key was used with another body. Use a new key.")
    if receipt.status != "draft":
        return _read_back(edit, "stored" if receipt.status == "stored" else "duplicate", receipt.item_id)
    review = find_review(edit.tx, edit.tx.view, receipt.item_id)
    if review is None:
        raise NotFound("What this Idempotency-Key filed has since been erased.")
    return Drafted(review=present(edit.caller, review))


def _read_back(edit: Edit, status: Literal["stored", "duplicate"], episode_id: str) -> Written:
    found = episodes_with_facts(edit.tx, edit.tx.view, [episode_id])
    if not found:
        raise NotFound("What this Idempotency-Key stored has since been erased.")
    episode, facts = found[episode_id]
    return (Stored if status == "stored" else Duplicate)(episode=episode, facts=facts)
