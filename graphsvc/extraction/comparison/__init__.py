"""How a new claim stands to a stored one: the judgement inside the dedup gate."""

from graphsvc.extraction.comparison.claims import Claim, Verdict
from graphsvc.extraction.comparison.comparer import Comparer

__all__ = ["Claim", "Comparer", "Verdict"]
