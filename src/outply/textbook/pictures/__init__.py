"""Pictures of one record: for a terminal, a slide, Graphviz, a browser and a printer."""
