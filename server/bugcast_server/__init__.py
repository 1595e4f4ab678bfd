"""The language server: it asks the scorer that `bugcast rank` uses, and presents the answer."""
