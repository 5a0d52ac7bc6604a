"""Fitting the weights of a game's features, by logistic regression."""
