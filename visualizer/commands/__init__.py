"""The subcommands, a module each with a `run(arguments)`. They are imported only when used."""
