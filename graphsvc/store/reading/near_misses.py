"""How the names in an analyst's query are stored, for when it finds nothing."""

from typing import NamedTuple

from graphsvc.access.views import View
from graphsvc.store import index_keys as keys
from graphsvc.store.database import Reader
from graphsvc.store.visibility import scope, standing, visible


class StoredName(NamedTuple):
    asked: str
    spelling: str
    is_visible: bool  # at `as_of`


def stored_names(reader: Reader, view: View, texts: list[str]) -> list[StoredName]:
    """Each entity, predicate, facet and type that one of these texts names, letter case aside."""
    wanted = [
        {
            "text": text,
            "entity": keys.entity_key(group.id, view.aliases(group).resolve(text)),
            "term": keys.term_in(group.id, text),
            "facet": keys.facet_key(group.id, text),
        }
        for text in texts
        for group in view.groups
    ]
    dated = f"""WHERE x.to_us IS NOT NULL AND {standing("x")}
        RETURN {{}} AS spelling, max({visible("x", view)}) AS is_visible"""
    # A predicate or a type can be on most of a group, so only its spelling is looked up.
    spelt = f"WHERE x.order > '' AND {standing('x')} RETURN {{}} AS spelling, true AS is_visible LIMIT 1"
    rows = reader.read(
        f"""UNWIND $wanted AS w CALL (w) {{
            MATCH (n:Entity {{key: w.entity}})-[x:RELATES_TO]-() {dated.format("n.name")}
            UNION MATCH (n:Entity {{namesake_key: w.entity}})-[x:RELATES_TO]-() {dated.format("n.name")}
            UNION MATCH (x:Episodic {{facet_key: w.facet}}) {dated.format("x.facet")}
            UNION MATCH ()-[x:RELATES_TO {{predicate_key: w.term}}]->() {spelt.format("x.name")}
            UNION MATCH (x:Episodic {{type_key: w.term}}) {spelt.format("x.type")}
        }}
        RETURN w.text AS asked, spelling, max(is_visible) AS is_visible ORDER BY asked, spelling""",
        wanted=wanted,
        **scope(view),
    )
    return [StoredName(**row) for row in rows]
