"""Go: `chains` of stones, the `rules`, `playouts` and priors, and the `game` as people meet it."""

from outply.games.go.game import Go

__all__ = ["Go"]
