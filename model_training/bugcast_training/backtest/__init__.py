"""The backtest compares bugcast with simple rules on a repository's own past. It needs only the default install."""
