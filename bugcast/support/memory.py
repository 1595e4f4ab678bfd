"""How often Python looks for garbage while bugcast works."""

# Syntax trees and line histories are millions of small objects with no cycles, which Python would keep scanning.
RARE_COLLECTION = (200_000, 50, 100)
