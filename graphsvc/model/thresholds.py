"""A group's `dedup` setting: how alike two episodes must be before the gate holds the second."""

from pydantic import Field

from graphsvc.model.fields import Body


class Thresholds(Body):
    """Each is a cosine that the two texts must exceed, so 1 turns that test off."""

    similar: float = Field(0.8, ge=0, le=1, description="Above this, meaning alone holds a write.")
    same_wording: float = Field(
        0.4,
        ge=0,
        le=1,
        description="Above this, a write that restates an episode or changes a value is held.",
    )
