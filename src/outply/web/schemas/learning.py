"""The requests and responses about trees."""

from typing import Annotated, Literal

from pydantic import Field

from outply.web.schemas.common import (
    Model,
    Name,
    Page,
    Question,
)


class Convention(Question):
    algorithm: Name = "auto"
    root: Name | None = None
    order: Name = "given"
    strict: bool = False
    fail_hard: bool = False
    cut_before_narrowing: bool = False
    right_to_left: bool = False
    negamax: bool = False


class TreeQuestion(Convention):
    tree: str
    """In any of the forms that `explain` reads."""
    branching: Name | None = None
    """For a row of leaves."""


class EditQuestion(TreeQuestion):
    action: Literal["none", "set", "name", "mover", "odds", "add", "remove", "left", "right"] = (
        "none"
    )
    path: Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=200)] = []
    """The child to take at each level, from 0."""
    value: Name = ""
    """For `set`: a leaf's value, or another node's name. For `mover`: max, min, chance or nothing.

    For `odds`: those of each child.
    """


class TreeFacts(Model):
    is_row: bool
    """Whether it is a row of leaves, and so takes `branching`."""
    has_chance: bool = False
    has_root: bool = False
    """Whether it says who moves at the root."""


class ExerciseQuestion(Convention):
    branching: Name = "2"
    depth: int | None = None
    deep_cuts: bool = False
    seed: int | None = None


class Exercise(Page):
    tree: str
    seed: int


class Ordering(Model):
    order: str
    svg: str
    leaves_read: int
    leaves_pruned: int


class Orderings(Model):
    orderings: list[Ordering]


class TreeNode(Model):
    name: str
    value: str | None
    turn: int
    mover: int | None
    """Who moves, if the tree says so."""
    odds: str | None
    children: list["TreeNode"]


class EditedTree(Model):
    tree: str
    root: TreeNode
    path: list[int]
    """Of the node that it makes sense to choose next."""
