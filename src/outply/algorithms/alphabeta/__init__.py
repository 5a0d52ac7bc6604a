"""Alpha-beta search to a depth, alternating with the exact solver."""
