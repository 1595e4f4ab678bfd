"""The subcommands of the default install."""
