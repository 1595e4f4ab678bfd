"""What one Java file says: its units, metrics and tokens."""
