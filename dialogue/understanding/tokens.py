"""A question as words, and the small words that hold it together."""

import re
from typing import NamedTuple

from dialogue.english.verbs import BE, DO, HAVE

WH_WORDS = {"what", "which", "who", "whom"}
ARTICLES = {"a", "an", "the"}
PRONOUNS = {"it", "he", "she", "him", "her", "this", "that", "they", "them"}
POSSESSIVES = {"its", "his", "her", "their"}
DESCRIBING = {"describe", "define", "explain", "about", "summarise", "summarize"}
# Words that only ask, or are polite.
ASKING = {
    *("tell", "show", "give", "get", "find", "me", "please", "can", "could", "would"),
    *("you", "i", "want", "know", "so", "ok", "okay", "now", "then", "also", "more"),
}
# Words that say how a thing and a property go together.
LINKING = {"of", "for", "in", "by", "with", "as", "whose", "'s", "that"}
# Words that change what is asked. They must be placed, and are never a name or a misspelling.
OPERATORS = {
    *("not", "no", "never", "except", "excluding", "without", "but", "only", "and", "or", "nor"),
    *("how", "many", "much", "most", "least", "fewest", "than", "each", "every", "both", "why"),
    *("if", "before", "after", "between", "during", "since", "until", "over", "under"),
    *("list", "else", "should", "any"),
}
SMALL_WORDS = (
    WH_WORDS
    | BE
    | DO
    | HAVE
    | ARTICLES
    | PRONOUNS
    | POSSESSIVES
    | DESCRIBING
    | ASKING
    | LINKING
    | {"when", "where"}
)

_SIGNS = re.compile("n['’]t$|^[<>=!]+$")
_TOKEN = re.compile(r"""["“`]([^"“”`]+)["”`]|(?<!\S)['‘]([^'‘’]+)['’](?!\w)|\S+""")
_EDGES = re.compile(r"[(\[¿]*(.*?)(['’]s|(?<=s)['’])?[)\]?!.,;:]*", re.IGNORECASE | re.DOTALL)


class Token(NamedTuple):
    word: str  # in lower case
    start: int
    end: int
    quoted: bool = False

    @property
    def is_small(self) -> bool:
        return not self.quoted and self.word in SMALL_WORDS

    @property
    def is_operator(self) -> bool:
        return not self.quoted and (self.word in OPERATORS or bool(_SIGNS.search(self.word)))


def tokenise(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        if match.lastindex:
            tokens.append(Token(match[match.lastindex].lower(), *match.span(match.lastindex), True))
        elif edges := _EDGES.fullmatch(text, *match.span()):
            word = edges[1].lower()
            if word:
                # IT and IN are codes, unless the whole question is in capitals.
                is_code = len(word) == 2 and edges[1].isupper() and not text.isupper()
                tokens.append(Token(word, *edges.span(1), is_code and word in SMALL_WORDS))
            if edges[2]:
                is_verb = word in WH_WORDS or word in ("it", "that", "where", "when")
                tokens.append(Token("is" if is_verb else "'s", *edges.span(2)))
    return tokens
