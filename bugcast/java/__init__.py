"""This package reads Java source: its methods, classes, metrics and tokens, and what kind of file it is."""
