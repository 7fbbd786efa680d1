"""Promoting sources from one group into another: check them all, land what may land, file the rest."""

from graphsvc.access.groups import Group
from graphsvc.access.views import View
from graphsvc.contract.errors import Invalid, NotFound, Refusal
from graphsvc.contract.promotion import Promoted, PromotedSource, Promotion
from graphsvc.core.caller import Caller
from graphsvc.core.snapshots import snapshot
from graphsvc.core.writing import sources
from graphsvc.core.writing.edit import editing
from graphsvc.core.writing.outcomes import Held
from graphsvc.core.writing.path import write
from graphsvc.core.writing.source_offer import judge_lines, require_own
from graphsvc.core.writing.submission import attestation
from graphsvc.features.audit import audit_group
from graphsvc.features.promotion.copies import CopiesOffer, OriginEpisode, Shipment, file_shipment
from graphsvc.features.promotion.origin import read_origin, revivals
from graphsvc.model.versions import Vector
from graphsvc.store.whole_groups.snapshots import stored_embeddings


def promote(caller: Caller, group_name: str, promotion: Promotion, *, dry_run: bool = False) -> Promoted:
    origin_id = caller.group(group_name).id
    try:
        into = caller.group(promotion.into, "write")
    except NotFound as unknown:
        raise NotFound(f"into: {unknown.detail}", unknown.see) from None
    if into.id == origin_id:
        raise Invalid(f"into is {group_name} itself. Name the group that should receive the copies.")
    with snapshot(caller, group_name) as origin:
        source_ids = list(dict.fromkeys(promotion.sources))
    attested = attestation(caller, into, promotion.human_signal)
    shipments = [
        Shipment(source_id, episodes, caller.principal.id, attested, source_ids)
        for source_id, episodes in read_origin(caller, origin, source_ids).items()
    ]
    results = _Run(caller, origin, into, dry_run).promote(shipments)

    landed = [s for s, result in zip(shipments, results, strict=True) if result.status != "draft"]
    warnings = [*revivals(caller, origin, into, landed), *_unextracted(shipments, results)]
    if promotion.human_signal and not attested:
        warnings.append(f"human_signal was ignored: you may not attest in {promotion.into}.")
    audit = None
    if promotion.audit and not dry_run:
        try:
            caller.refresh()
            audit = audit_group(caller, promotion.into)
        except Refusal as refusal:
            warnings.append(f"The promotion stands, but its audit failed: {refusal.detail}")
    return Promoted(into=promotion.into, dry_run=dry_run, sources=results, audit=audit, warnings=warnings)


class _Run:
    def __init__(self, caller: Caller, origin: View, into: Group, dry_run: bool) -> None:
        self._caller, self._origin, self._into, self._dry_run = caller, origin, into, dry_run
        self._differences: dict[str | None, sources.Difference] = {}
        self._held: dict[str, Held] = {}
        self._review_ids: dict[str, str] = {}

    def promote(self, shipments: list[Shipment]) -> list[PromotedSource]:
        waiting = self._check(shipments)
        if ready := [shipment for shipment in shipments if shipment.source_id not in waiting]:
            self._land(ready)
        for shipment in waiting.values():
            self._land([shipment])
        return list(map(self._result, shipments))

    def _check(self, shipments: list[Shipment]) -> dict[str, Shipment]:
        """Whatever refuses one source refuses the call, before anything is written. Returns those to wait."""
        caller, into = self._caller, self._into
        found = sources.differences(caller.database, caller.view_of([into]), [s.source for s in shipments])
        for shipment, difference in zip(shipments, found, strict=True):
            try:
                shipment.check(into)
                require_own(caller, into, difference)
            except Refusal as refusal:
                detail = f"{shipment.source_id}: {refusal.detail} Nothing was promoted."
                raise type(refusal)(detail, source_id=shipment.source_id) from None
        return {s.source_id: s for s, each in zip(shipments, found, strict=True) if judge_lines(into, each)}

    def _land(self, shipments: list[Shipment]) -> None:
        offer = CopiesOffer(self._caller, shipments, self._embeddings)
        with editing(self._caller, self._into, "write") as edit:
            outcome = write(edit, offer, dry_run=self._dry_run)
            self._differences |= {difference.source.id: difference for difference in offer.differences}
            if not isinstance(outcome, Held):
                return
            if len(shipments) == 1:
                [shipment] = shipments
                self._held[shipment.source_id] = outcome
                if not self._dry_run:
                    self._review_ids[shipment.source_id] = file_shipment(
                        edit, shipment, outcome, self._embeddings
                    ).id
                return
        self._land(shipments[: len(shipments) // 2])
        self._land(shipments[len(shipments) // 2 :])

    def _embeddings(self, episodes: list[OriginEpisode]) -> dict[str, Vector]:
        ids = [original.episode.id for original in episodes]
        return stored_embeddings(self._caller.database, self._origin, ids)

    def _result(self, shipment: Shipment) -> PromotedSource:
        difference, held = self._differences[shipment.source_id], self._held.get(shipment.source_id)
        return PromotedSource(
            source_id=shipment.source_id,
            status="draft" if held else "stored" if difference.added or difference.missing else "unchanged",
            episodes=len(shipment.episodes),
            facts=sum(len(original.facts) for original in shipment.episodes),
            stored=len(difference.added),
            unchanged=difference.unchanged,
            retracted=len(difference.missing),
            review_id=self._review_ids.get(shipment.source_id),
            reason=held.reason if held else None,
        )


def _unextracted(shipments: list[Shipment], results: list[PromotedSource]) -> list[str]:
    return [
        f"{shipment.source_id} has episodes whose facts a model has not given yet. "
        "Their copies get extraction jobs of their own."
        for shipment, result in zip(shipments, results, strict=True)
        if result.stored and any(o.episode.extraction.status != "done" for o in shipment.episodes)
    ]
