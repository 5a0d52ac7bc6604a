"""Determinization: guesses at the state that fit the mover's view, and use nothing else.

They come from the game's `resample`. Without that hook they are histories from the first state
that pass through the views which the mover has had, its *waypoints*. `rejection` plays whole new
ones. Where too few of those fit, as with a full pack of cards, `markov_chain` alters one that does.
Where the game tells how players choose, histories weigh as much as those choices are likely, and
a `particle_filter` keeps the likeliest of what `resample` gives.
The state at each ply lies in the slot of that number.
"""
