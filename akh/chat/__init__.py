"""The chat: on prompt_toolkit in a terminal, and plain text in a pipe."""
