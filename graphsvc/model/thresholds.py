"""A group's `dedup` setting: how alike two episodes must be before the gate holds the second."""

from typing import Annotated

from pydantic import Field

from graphsvc.model.fields import Body

Cosine = Annotated[float, Field(ge=0, le=1)]


class Thresholds(Body):
    """Each is a cosine that the two texts must exceed, so 1 turns that test off."""

    similar: Cosine = Field(0.78, description="Above this, similar meaning alone holds a write.")
    changed_word: Cosine = Field(0.6, description="Above this, one ordinary word swapped contradicts.")
    changed_value: Cosine = Field(
        0.4, description="Above this, another number or name, an opposite or a denial contradicts."
    )
