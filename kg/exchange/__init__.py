"""The store and its history as RDF, going out and coming back."""
