"""Answers over HTTP. Nothing that arrives reads a file, changes the store or moves a gate."""
