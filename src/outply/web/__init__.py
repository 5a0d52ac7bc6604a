"""The web app: a JSON API over the library, and the `static` page that uses it.

The browser holds a game as a `line` of moves. The server keeps only caches and hidden deals.
"""
