"""A dict that describes one node, as in {"name": "B", "value": 7, "children": [...]}."""

from collections.abc import Mapping
from typing import Any

from outply.formats.tree_text import odds
from outply.formats.tree_text.graph import Draft, split_player

VALUE_KEYS = ("value", "estimate", "h")
_ODDS_KEYS = ("p", "prob", "probability", "odds")
_NAME_KEYS, _PLAYER_KEYS = ("name", "label", "id"), ("type", "player")
_KEYS = {"children", *VALUE_KEYS, *_ODDS_KEYS, *_NAME_KEYS, *_PLAYER_KEYS}


def is_description(holds_nodes: Mapping[Any, bool]) -> bool:
    """By each key, and whether it has a list or a dict. Otherwise the keys are names of nodes."""
    has_shape = all(key == "children" for key, is_nested in holds_nodes.items() if is_nested)
    has_core = holds_nodes.get("children") or "value" in holds_nodes
    return holds_nodes.keys() <= _KEYS and has_shape and bool(has_core)


def described(place: Any, children: Draft, value: Draft, entries: Mapping[Any, Any]) -> Draft:
    """The drafts are its children and its value. Other entries are its odds, name and player."""
    below = children.children or ([] if value.value is None else None)
    words = [str(entries[key]) for key in _NAME_KEYS if entries.get(key) is not None]
    kinds = (str(entries[key]) for key in _PLAYER_KEYS if entries.get(key) is not None)
    words += (kind for kind in kinds if below or split_player(kind)[0])
    node = Draft(place, value=value.value, children=below)
    node = node.named(" ".join(words), place) if words else node
    share = next((entries[key] for key in _ODDS_KEYS if key in entries), None)
    return node if share is None else node.with_odds(odds.of(share))


def value_key(entries: Mapping[Any, Any]) -> str:
    return next((key for key in VALUE_KEYS if entries.get(key) is not None), "value")
