"""SVG and plots, for any layer that draws."""
