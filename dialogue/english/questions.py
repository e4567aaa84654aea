"""What question words imply: `how old` an age, `when` a date, `where` a place."""

MEASURES = {
    "big": ("size", "area"),
    "deep": ("depth",),
    "expensive": ("price", "cost"),
    "far": ("distance",),
    "fast": ("speed",),
    "heavy": ("weight", "mass"),
    "high": ("height", "elevation", "altitude"),
    "large": ("size", "area"),
    "long": ("length", "duration"),
    "old": ("age",),
    "tall": ("height",),
    "wide": ("width",),
}
# The words that `when` and `where` stand for in a property's name: birthDate, birthPlace.
TIME_WORDS = {"date", "year", "time", "day"}
PLACE_WORDS = {"place", "location", "located", "address", "city", "town"}
# And those that `why` stands for: blockedBecause, cancellationReason.
CAUSE_WORDS = {"because", "cause", "reason"}
# A property whose name has one of these may answer `where`.
WHEREABOUTS = {*PLACE_WORDS, "in", "at", "on", "from", "country", "region", "headquarters"}
# Relations that hold both ways, whichever way a graph records them.
MUTUAL = {"adjacent", "borders", "married", "neighbor", "neighbour", "sibling", "spouse"}
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)
# Nouns that no stemmer brings together with their verbs.
NOUNS_OF_VERBS = {
    "author": "write",
    "birth": "born",
    "creation": "create",
    "death": "die",
    "discovery": "discover",
    "foundation": "founded",
    "publication": "publish",
}
