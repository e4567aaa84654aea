"""Phrases whose words come in another order than the one in which a draft takes them."""

from collections.abc import Iterator, Sequence

from dialogue.composing import costs
from dialogue.composing.phrases import Glue, Phrase, Property, Things, Use
from dialogue.english.phrases import PREPOSITIONS

_MOST_CHAINS = 12  # ways to take one run of possessives
_OBJECTS = {"them", "it", "those", "these"}


def possessives(words: Sequence[str], phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """`X's owner's age` is also `age of owner of X`, and `X writers` is `writers of X`."""
    chains = [phrase for phrase in phrases if phrase.is_a(Things)]
    while chains:
        longer = (each for chain in chains for each in _longer(words, phrases, chain))
        chains = sorted(longer, key=lambda chain: (-chain.end, chain.cost))[:_MOST_CHAINS]
        yield from chains


def _longer(words: Sequence[str], phrases: Sequence[Phrase], chain: Phrase) -> Iterator[Phrase]:
    is_owner = "'s" in words[chain.end : chain.end + 1]
    for phrase in (each for each in phrases if each.start == chain.end + is_owner):
        first, last = phrase.meanings[0], phrase.meanings[-1]
        if isinstance(first, Property) and isinstance(last, Property) and first.use is Use.NOUN:
            is_compound = len(chain.meanings) == 1 and first.field.values and chain.start
            if is_owner or is_compound:
                meanings = (*phrase.meanings, Glue("of"), *chain.meanings)
                cost = chain.cost + phrase.cost + costs.HINTED * is_owner
                yield Phrase(chain.start, phrase.end, meanings, cost, chain.remark)


def with_objects(words: Sequence[str], phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """`Who owns them?` is `they are owned by whom?`."""
    for phrase in phrases if _OBJECTS.intersection(words[-1:]) else ():
        verb, between = phrase.meanings[0], words[phrase.end : -1]
        is_last = phrase.end < len(words) and len(between) < 2 and PREPOSITIONS.issuperset(between)
        if (
            is_last
            and isinstance(verb, Property)
            and verb.field.values
            and verb.use is not Use.NOUN
        ):
            turned = verb._replace(forward=None if verb.forward is None else not verb.forward)
            yield Phrase(phrase.start, len(words), (turned,), phrase.cost + costs.HINTED)
