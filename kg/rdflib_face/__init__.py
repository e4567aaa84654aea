"""The store as rdflib sees it. Nothing else in `kg` imports rdflib."""
