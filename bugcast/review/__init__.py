"""Reviewing a change: which of its methods to read first, and whether the gate stops it."""
