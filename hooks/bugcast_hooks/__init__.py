"""The `check` command, its reports for pre-commit and CI, and the GitHub Action."""
