"""A team's repository: its settings, its files, and the snapshot that scores them."""
