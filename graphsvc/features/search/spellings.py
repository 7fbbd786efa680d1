"""Finding the spellings that a group already uses, so that a writer can reuse them."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from graphsvc.access.views import View
from graphsvc.contract.search import (
    EntitySpelling,
    GroupVocabulary,
    NameList,
    Resolved,
    ResolveQuery,
    Spelling,
)
from graphsvc.core.caller import Caller, echo
from graphsvc.core.one_state import in_one_state
from graphsvc.features.search.names import Names
from graphsvc.model.groups import public_group_id
from graphsvc.model.names import name_key, term
from graphsvc.model.times import to_microseconds
from graphsvc.store.reading.vocabulary import existing_names, visible_entities

_NEAR = 0.5
_EMBEDDED_PREDICATES = 100


@in_one_state
def get_vocabulary(caller: Caller, group_name: str, asked: NameList) -> GroupVocabulary:
    group = caller.group(group_name)
    return GroupVocabulary(
        names=sorted(existing_names(caller.database, caller.view_of([group]), asked.names)),
        aliases={alias.alias: alias.name for alias in group.aliases.standing()},
        predicates=group.resource.predicates,
        single_valued=group.resource.single_valued,
    )


@in_one_state
def resolve(caller: Caller, query: ResolveQuery) -> Resolved:
    """The nearest first. Nearness is only a suggestion: nothing is merged by it."""
    view = caller.view(query)
    if not view.groups:
        return Resolved(**echo(view), entities=[], predicates=[])
    names = Names(caller, view)
    entities = sorted(_entities(caller, view, names, query.cue), key=_nearest_first)
    predicates = sorted(_predicates(caller, view, names, query.cue), key=_nearest_first)
    return Resolved(
        **echo(view),
        entities=[entity for entity in entities if entity.similarity >= _NEAR][: query.limit],
        predicates=[predicate for predicate in predicates if predicate.similarity >= _NEAR][: query.limit],
    )


def _entities(caller: Caller, view: View, names: Names, cue: str) -> Iterable[EntitySpelling]:
    spellings: dict[tuple[str, str], list[str]] = {(group.id, name_key(cue)): [] for group in view.groups}
    for group in view.groups:
        aliases = view.aliases(group)
        for alias in aliases.standing():
            spellings.setdefault((group.id, name_key(aliases.resolve(alias.name))), []).append(alias.alias)
    named = [key for key, others in spellings.items() if _likeness(cue, key[1], *others) >= _NEAR]
    for group_id, name in {*visible_entities(caller.database, view, named), *names.spelt_like(cue)}:
        others = spellings.get((group_id, name_key(name)), [])
        yield EntitySpelling(
            name=name,
            group_id=public_group_id(group_id),
            similarity=_likeness(cue, name, *others),
            aliases=others,
        )


def _predicates(caller: Caller, view: View, names: Names, cue: str) -> Iterable[Spelling]:
    # A resource has no history, so it says nothing about the time before it was last saved.
    declared = [
        (name, group.id)
        for group in view.groups
        if (group.saved or 0) <= to_microseconds(view.known_at)
        for name in [*(group.resource.predicates or []), *group.resource.single_valued]
    ]
    used = [(name, group_id) for group_id, name in names.predicates(_in_words(cue))]
    found = list(dict.fromkeys(declared + used))
    common = list(dict.fromkeys(name for name, _ in found))[:_EMBEDDED_PREDICATES]
    embedder = caller.memory.embedder
    asked, *vectors = embedder.embed([_in_words(name) for name in [cue, *common]])
    meaning = {
        name: round(embedder.closeness(float(asked @ vector)), 2)
        for name, vector in zip(common, vectors, strict=True)
    }
    for name, group_id in found:
        similarity = max(_likeness(_in_words(cue), _in_words(name)), min(meaning.get(name, 0), 0.99))
        yield Spelling(name=name, group_id=public_group_id(group_id), similarity=similarity)


def _in_words(predicate: str) -> str:
    return term(predicate).replace("_", " ")


def _likeness(cue: str, *spellings: str) -> float:
    return max(_likeness_of_keys(name_key(cue), name_key(spelling)) for spelling in spellings)


def _likeness_of_keys(cue: str, name: str) -> float:
    if cue == name:
        return 1
    letters = SequenceMatcher(None, cue, name).ratio()
    fewer, more = sorted((set(re.findall(r"[^\W_]+", text)) for text in (cue, name)), key=len)
    is_part = bool(fewer) and fewer <= more  # "Ann" for "Ann Lee-Okafor"
    return min(round(0.6 + 0.4 * letters if is_part else letters, 2), 0.99)


def _nearest_first(spelling: Spelling) -> tuple[float, str, str]:
    return -spelling.similarity, spelling.name, spelling.group_id
