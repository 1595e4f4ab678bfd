"""Plumbing that knows nothing of Java or git: errors, the cache, worker processes and text."""
