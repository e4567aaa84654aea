"""The embedded store: one SQLite file. docs/store.md describes its format."""
