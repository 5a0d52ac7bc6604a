"""Training a network by self-play, as in AlphaZero or TD-Gammon."""
