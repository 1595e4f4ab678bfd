"""Data sets, training, evaluation and export of bugcast models."""
