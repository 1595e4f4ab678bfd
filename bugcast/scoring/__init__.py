"""From outlines and history to features, risk, bands and reasons."""
