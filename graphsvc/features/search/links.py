"""What a passage leads to: the episodes that it names, and those that share an entity or a name with it."""

import math
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from graphsvc.features.search.hits import Field, Hit
from graphsvc.index import labels
from graphsvc.index.postings import hashes
from graphsvc.index.vectors import Rows
from graphsvc.language.mentions import bare_title, mentions, merely_opens
from graphsvc.language.terms import terms
from graphsvc.store.reading.search import read_names

# A longer note is about many things, so only its passage leads anywhere.
_SHORT_NOTE = 1_500
# What more rows share than this connects nothing in particular.
_COMMON = 100
_MOST_FACTS = 12


class Link(NamedTuple):
    through: str
    rows: Rows
    is_title: bool  # the rows are of episodes with that name
    rarity: float  # from 0 to 1


def text_of(hit: Hit) -> str:
    content = hit.episode.content
    return f"{hit.episode.name or ''}\n{content if len(content) <= _SHORT_NOTE else hit.text}"


def titles_in(field: Field, text: str) -> Iterator[Link]:
    """To the episodes whose names a text mentions."""
    named = {name: words for name in mentions(text) if (words := terms(name).words)}
    matches = field.passages.matches([labels.titled(words) for words in named.values()])
    found = {
        name: match.rows for name, match in zip(named, matches, strict=True) if 0 < len(match.rows) <= _COMMON
    }
    for name, rows in found.items():
        # "New York Times" does not mention New York.
        if not any(name in other and named[name] != named[other] for other in found):
            yield Link(name, field.ranking.whole_episodes(rows), True, _rarity(len(rows)))


def links_from(field: Field, seed: Hit) -> list[Link]:
    text = text_of(seed)
    names = [name for name, is_whole in mentions(text).items() if is_whole and not merely_opens(name, text)]
    names += [bare_title(seed.episode.name)] if seed.episode.name else []
    return [*titles_in(field, text), *_entities(field, seed, text), *_names(field, names)]


def _names(field: Field, names: list[str]) -> Iterator[Link]:
    wanted = {name: _terms_of(name) for name in names}
    every = list({term: None for own in wanted.values() for term in own})
    having = {term: found.rows for term, found in zip(every, field.passages.matches(every), strict=True)}
    for name, own in wanted.items():
        if own:
            rows = reduce(lambda a, b: a[np.isin(a, b)], sorted((having[term] for term in own), key=len))
            if 1 < len(rows) <= _COMMON:
                yield Link(name, rows, False, _rarity(len(rows)))


def _terms_of(name: str) -> list[str]:
    words, identifiers = terms(name)
    return [*words, *map(labels.identifier, identifiers)]


def _entities(field: Field, seed: Hit, text: str) -> Iterator[Link]:
    """Through the graph, so an alias leads on too, and so does a name in lower case."""
    facts = field.facts
    own = facts.having("episode", hashes([seed.episode.id]))
    if not len(own):
        return
    ids = facts.texts("id", own)
    names, entities = read_names(field.caller.database, field.view, ids), {}
    is_whole = len(seed.episode.content) <= _SHORT_NOTE
    for side in ("subject", "object"):
        for id, entity in zip(ids, facts.column(side, own).tolist(), strict=True):
            if id in names and (is_whole or getattr(names[id], side).casefold() in text.casefold()):
                entities[entity] = getattr(names[id], side)
    wanted = np.array(list(entities)[: 2 * _MOST_FACTS], np.int64)
    sides = [(side, facts.having(side, wanted)) for side in ("subject", "object")]
    ends = np.concatenate([facts.column(side, rows) for side, rows in sides])
    episodes = np.concatenate([facts.column("episode", rows) for _, rows in sides])
    stating = {entity: np.unique(episodes[ends == entity]) for entity in wanted.tolist()}
    stating = {entity: keys for entity, keys in stating.items() if 1 < len(keys) <= _COMMON}
    if stating:
        rows = field.passages.having("key", np.concatenate(list(stating.values())))
        keys = field.passages.column("key", rows)
        for entity, its_keys in stating.items():
            yield Link(entities[entity], rows[np.isin(keys, its_keys)], False, _rarity(len(its_keys)))


def _rarity(count: int) -> float:
    return 1 - math.log(max(count - 1, 1)) / math.log(2 * _COMMON)
