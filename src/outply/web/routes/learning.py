"""The routes of the textbook: the steps, orderings and edits of written trees, and exercises."""

from typing import Any

from outply.core import hooks
from outply.interop.tree import Tree
from outply.textbook import editing, teaching
from outply.textbook.pictures import slide
from outply.textbook.trace import Trace
from outply.web.error_responses import blaming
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
    TreeNode,
    TreeQuestion,
)

router = Router(tags=["learn"])


def _tree(question: TreeQuestion) -> Tree:
    """Never through `load`, which would take the text for a path."""
    with blaming("tree"):
        return Tree(question.tree, root=question.root, branching=question.branching)


def _options(question: Convention) -> dict[str, Any]:
    names = Convention.model_fields.keys() - {"root"}
    return question.model_dump(include=names, exclude_defaults=True)


def _trace(tree: Tree, options: dict[str, Any]) -> Trace:
    with blaming("algorithm"):
        return teaching.explain(tree, **options)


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
    with blaming("tree"):
        sketch = editing.TreeEditor(tree := _tree(question))
    path, text = question.path, question.tree
    if question.action != "none":
        with blaming("value"):
            path = sketch.change(question.action, path, question.value)
            text = sketch.text()
            sketch = editing.TreeEditor(tree := Tree(text, root=question.root))
    return EditedTree(tree=text, root=_node(sketch.root, tree), path=path)


def _node(twig: editing.EditableNode, state: Tree) -> TreeNode:
    return TreeNode(
        name=twig.name,
        value=twig.value,
        turn=state.turn,
        odds=None if twig.odds is None else str(twig.odds),
        children=[_node(child, hooks.after(state, at)) for at, child in enumerate(twig.children)],
    )


@router.job("/trees/exercise", "quick")
def exercise(question: ExerciseQuestion) -> Exercise:
    """A new tree, on a page that marks the answer."""
    shape = question.model_dump(include={"branching", "depth", "deep_cuts", "seed", "root"})
    with blaming("algorithm"):
        made = teaching.exercises(**shape, **_options(question))
    return Exercise(html=made[0].html(blank=True), tree=str(made.trees[0]), seed=made.seed)
