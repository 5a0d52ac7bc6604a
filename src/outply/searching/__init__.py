"""One `call` of `search` or `solve`, and the methods that `choosing` can give it to."""
