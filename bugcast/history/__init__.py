"""What git remembers: commits, the past of each line, and which commits were fixes."""
