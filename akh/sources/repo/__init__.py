"""The repository: its files, symbols, dependencies and text."""
