"""Replacing every vector in the database, in steps that can be resumed. No record time is taken.

From `begin` to `finish` the database names no model, so every process refuses to start, read or write.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from graphsvc.contract.errors import StartupError
from graphsvc.model.versions import Vector, new_id
from graphsvc.store.database import Database, Row, Transaction
from graphsvc.store.groups import locked
from graphsvc.store.migrations import BETWEEN_MODELS
from graphsvc.store.passages import Passages

Kind = Literal["episodes", "facts"]
_IN_ORDER = {
    "episodes": "MATCH (x:Episodic {group_id: $group}) USING INDEX x:Episodic(group_id, order)",
    "facts": "MATCH ()-[x:RELATES_TO {group_id: $group}]->() USING INDEX x:RELATES_TO(group_id, order)",
}
_TEXTS = {
    "episodes": "x.name AS name, x.content AS text, x.passage_spans AS spans",
    "facts": "x.fact AS text",
}
_SERVICE = f"MATCH (s:Graphsvc {{id: 1}}) {locked('s')}"
_UNFINISHED = "MATCH (g:Group) WHERE g.hidden IS NULL AND coalesce(g.reembedded_by, '') <> $run"
_TAKEN_OVER = "Another `graphsvc reembed` has taken over this database."


@dataclass(frozen=True)
class Move:
    database: Database
    run: str

    @classmethod
    def begin(cls, database: Database, model: str) -> "Move":
        """Joins an unfinished move to this model. One to any other starts again."""
        with database.transaction() as transaction:
            [row] = transaction.write(
                f"""{_SERVICE} FOREACH (_ IN CASE s.reembed_to WHEN $model THEN [] ELSE [1] END |
                    SET s.reembed_run = $run, s.reembed_done = 0)
                SET s.reembed_to = $model, s.embedding_model = $between RETURN s.reembed_run AS run""",
                model=model,
                run=new_id(),
                between=BETWEEN_MODELS,
            )
        # A restore in progress would bring old vectors online. With another token it fails, and is cleared.
        database.change_schema("MATCH (g:Group) WHERE g.restoring IS NOT NULL SET g.hidden = randomUUID()")
        return cls(database, row["run"])

    def unfinished_groups(self) -> list[str]:
        rows = self.database.read_latest(f"{_UNFINISHED} RETURN g.group_id AS id ORDER BY id", run=self.run)
        return [row["id"] for row in rows]

    def counts(self) -> tuple[int, int]:
        """How many episodes and facts have their new vectors, and of how many."""
        [row] = self.database.read_latest(
            """MATCH (s:Graphsvc {id: 1}) RETURN s.reembed_done AS done,
                COUNT { (:Episodic) } + COUNT { ()-[:RELATES_TO]->() } AS total"""
        )
        return row["done"], row["total"]

    def next_texts(self, group_id: str, kind: Kind, count: int) -> list[Row]:
        """About `count` rows, in order. Those that share a place in that order stay together."""
        # Under the lock, so that a write which began before the move has committed.
        with self._holding(group_id) as transaction:
            [cursor] = transaction.read(
                f"""MATCH (g:Group {{group_id: $group}})
                RETURN CASE g.reembed_run WHEN $run THEN g.reembed_{kind} END AS after""",
                group=group_id,
                run=self.run,
            )
            return transaction.read(
                f"""{_IN_ORDER[kind]} WHERE x.order > $after
                WITH x.order AS order ORDER BY x.group_id, x.order LIMIT $count WITH max(order) AS last
                {_IN_ORDER[kind]} WHERE $after < x.order <= last
                RETURN x.uuid AS id, x.order AS order, {_TEXTS[kind]} ORDER BY order""",
                group=group_id,
                after=cursor["after"] or "",
                count=count,
            )

    def save(
        self,
        group_id: str,
        kind: Kind,
        rows: list[Row],
        vectors: Mapping[str, Vector],
        cuts: Mapping[str, Passages],
    ) -> None:
        """`vectors` is by text, and `cuts` by an episode's id."""
        setting = {
            "episodes": """MATCH (x:Episodic {uuid: row.id}) USING INDEX x:Episodic(uuid)
                WHERE x.group_id = $group SET x += row.passages
                WITH x, row CALL db.create.setNodeVectorProperty(x, 'content_embedding', row.vector)""",
            "facts": """MATCH ()-[x:RELATES_TO {uuid: row.id}]->() USING INDEX x:RELATES_TO(uuid)
                WHERE x.group_id = $group AND x.fact_embedding IS NOT NULL
                CALL db.create.setRelationshipVectorProperty(x, 'fact_embedding', row.vector)""",
        }[kind]
        passages = {id: cut.properties() for id, cut in cuts.items()}
        with self._holding(group_id) as transaction:
            transaction.write(
                f"""CALL () {{ UNWIND $rows AS row {setting} }}
                MATCH (s:Graphsvc {{id: 1}}), (g:Group {{group_id: $group}})
                FOREACH (_ IN CASE g.reembed_run WHEN $run THEN [] ELSE [1] END |
                    REMOVE g.reembed_episodes, g.reembed_facts)
                SET g.reembed_run = $run, g.reembed_{kind} = $after,
                    s.reembed_done = s.reembed_done + size($rows)""",
                rows=[
                    {
                        "id": row["id"],
                        "vector": vectors[row["text"]].tolist(),
                        "passages": passages.get(row["id"], {}),
                    }
                    for row in rows
                ],
                group=group_id,
                run=self.run,
                after=rows[-1]["order"],
            )

    def finish_group(self, group_id: str) -> None:
        """Its last commit gets another token and names no episodes, so every copy of its index is rebuilt."""
        with self._holding(group_id) as transaction:
            _drop_kept_vectors(transaction, group_id)
            transaction.write(
                """MATCH (g:Group {group_id: $group}) SET g.reembedded_by = $run
                REMOVE g.reembed_run, g.reembed_episodes, g.reembed_facts
                WITH g, split(g.stamp, ' ')[0] AS at WHERE at IS NOT NULL
                MATCH (c:Commit {group_id: $group, at_us: toInteger(at)})
                SET g.stamp = at + ' ' + $token, c.stamp = at + ' ' + $token REMOVE c.episode_ids""",
                group=group_id,
                run=self.run,
                token=new_id(),
            )

    def finish(self) -> bool:
        """False if a group has appeared meanwhile."""
        with self.database.transaction() as transaction:
            if not transaction.read(f"{_SERVICE} WHERE s.reembed_run = $run RETURN 1 AS ours", run=self.run):
                raise StartupError(_TAKEN_OVER)
            if transaction.read(f"{_UNFINISHED} RETURN g.group_id LIMIT 1", run=self.run):
                return False
            transaction.write(
                """MATCH (s:Graphsvc {id: 1}) SET s.embedding_model = s.reembed_to
                REMOVE s.reembed_to, s.reembed_run, s.reembed_done"""
            )
        return True

    @contextmanager
    def _holding(self, group_id: str) -> Iterator[Transaction]:
        with self.database.transaction() as transaction:
            if not transaction.read(
                f"""MATCH (g:Group {{group_id: $group}}) {locked("g")}
                MATCH (s:Graphsvc {{id: 1}}) WHERE s.reembed_run = $run RETURN 1 AS ours""",
                group=group_id,
                run=self.run,
            ):
                raise StartupError(_TAKEN_OVER)
            yield transaction


def _drop_kept_vectors(transaction: Transaction, group_id: str) -> None:
    """A pending promotion keeps its origin's vectors. Without them, its approval makes new ones."""
    rows = transaction.read(
        """MATCH (r:Review {group_id: $group, status: 'pending'})
        WHERE r.order > '' AND r.subject = 'promotion'
        RETURN r.uuid AS id, r.proposal AS proposal""",
        group=group_id,
    )
    for row in rows:
        transaction.write(
            "MATCH (r:Review {uuid: $id}) SET r.proposal = $proposal",
            id=row["id"],
            proposal=json.dumps(json.loads(row["proposal"]) | {"embeddings": {}}),
        )
