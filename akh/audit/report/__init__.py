"""One HTML page on a store, an answer or a track."""
