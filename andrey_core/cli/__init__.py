"""What the author of a subcommand needs. The command itself is a plugin."""
