"""bugcast beside the simple rules, on a repository's own past. It needs only the default install."""
