"""Findings: what is wrong at one place, by a fact that a person can check, and what to do about it."""
