"""A module for each subcommand of `tictac`."""
