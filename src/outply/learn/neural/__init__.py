"""Training a network: its `design`, then rounds of `selfplay`, `examples` and `fitting`."""
