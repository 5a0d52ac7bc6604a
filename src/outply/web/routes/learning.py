"""The routes of the textbook: the steps, orderings and edits of written trees, and exercises."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from outply.core import hooks
from outply.errors import OutplyError
from outply.formats.tree_text import graph, reader
from outply.interop.tree import Tree
from outply.textbook import teaching
from outply.textbook.editable_text import EditableNode
from outply.textbook.editing import TreeEditor
from outply.textbook.pictures import slide
from outply.textbook.trace import Trace
from outply.web.error_responses import ApiError, blaming
from outply.web.routes import Router
from outply.web.schemas.common import Page
from outply.web.schemas.learning import (
    Convention,
    EditedTree,
    EditQuestion,
    Exercise,
    ExerciseQuestion,
    Ordering,
    Orderings,
    TreeFacts,
    TreeNode,
    TreeQuestion,
)

router = Router(tags=["learn"])

_IN_PAGE_WORDS = {
    rf"(?:{re.escape(graph.USE_RULES)}|Use solve or why)\.": "Use a smaller tree.",
    "a branching factor, as in --branching 3,": "a number under Branching, such as 3,",
    "^branching": "Branching",
    "Use more branching, or another order": "Choose another exercise or another order",
}
"""The library's messages name its options and commands, which the page does not have."""


@contextlib.contextmanager
def _blaming(field: str) -> Iterator[None]:
    with blaming(field):
        try:
            yield
        except OutplyError as error:
            message = str(error)
            for words, plainer in _IN_PAGE_WORDS.items():
                message = re.sub(words, plainer, message, count=1)
            raise ApiError(message, field) from None


def _tree(question: TreeQuestion) -> Tree:
    """Never through `load`, which would take the text for a path."""
    with _blaming("tree"):
        return Tree(question.tree, root=question.root, branching=question.branching)


def _options(question: Convention) -> dict[str, Any]:
    names = Convention.model_fields.keys() - {"root"}
    return question.model_dump(include=names, exclude_defaults=True)


def _trace(tree: Tree, options: dict[str, Any]) -> Trace:
    with _blaming("algorithm"):
        return teaching.explain(tree, **options)


@router.job("/trees/facts", "quick")
def facts(question: TreeQuestion) -> TreeFacts:
    """What decides the conventions that suit a tree. A row's `branching` may still be wrong."""
    with _blaming("tree"):
        found = TreeFacts(is_row=reader.is_row(question.tree))
        with contextlib.suppress(*[OutplyError] * found.is_row):
            tree = Tree(question.tree, branching=question.branching if found.is_row else None)
            found.has_chance, found.has_root = tree.graph.has_chance, tree.vertex.player in (0, 1)
        return found


@router.job("/trees/explain", "quick")
def explain(question: TreeQuestion) -> Page:
    """A page that steps through the search of a tree."""
    return Page(html=_trace(_tree(question), _options(question)).html())


@router.job("/trees/orderings", "quick")
def orderings(question: TreeQuestion) -> Orderings:
    """The same search with the best move first, as given, and with the worst first."""
    tree, found = _tree(question), []
    for order in ("best", "given", "worst"):
        trace = _trace(tree, _options(question) | {"order": order})
        read, pruned = len(trace.leaves_read), len(trace.leaves_pruned)
        picture = slide.draw(trace._record, fold=True, blank=False, captions=False)
        found.append(Ordering(order=order, svg=picture, leaves_read=read, leaves_pruned=pruned))
    return Orderings(orderings=found)


@router.job("/trees/edit", "quick")
def edit(question: EditQuestion) -> EditedTree:
    """A tree's nodes and its text, after one change."""
    tree, path, text = _tree(question), question.path, question.tree
    with _blaming("tree"):
        sketch = TreeEditor(text, question.branching)
    if question.action != "none":
        with _blaming("value"):
            path = sketch.change(question.action, path, question.value)
            sketch = TreeEditor(text := sketch.text(), None)
            tree = Tree(text, root=None if sketch.root.player in (0, 1) else question.root)
    return EditedTree(tree=text, root=_node(sketch.root, tree), path=path)


def _node(node: EditableNode, state: Tree) -> TreeNode:
    return TreeNode(
        name=node.name or node.letter,
        value=None if node.children else node.value,
        turn=state.turn,
        mover=node.player,
        odds=None if node.odds is None else str(node.odds),
        children=[_node(child, hooks.after(state, at)) for at, child in enumerate(node.children)],
    )


@router.job("/trees/exercise", "quick")
def exercise(question: ExerciseQuestion) -> Exercise:
    """A new tree, on a page that marks the answer."""
    shape = question.model_dump(include={"branching", "depth", "deep_cuts", "seed", "root"})
    with _blaming("algorithm"):
        made = teaching.exercises(**shape, **_options(question))
    return Exercise(html=made[0].html(blank=True), tree=str(made.trees[0]), seed=made.seed)
