"""A repository's past: its commits, and its earlier tracks and decision records."""
