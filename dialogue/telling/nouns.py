"""What to call the nodes of a plan, and the things that it names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from dialogue.english.phrases import Form
from dialogue.english.text import plural, quoted, singular
from dialogue.lookup import Lookup
from dialogue.plan import Measure, Plan
from dialogue.planning import rules_for
from dialogue.planning.shape import Shape
from kg import Kind, Sort, Term, Total
from kg.text import one_line
from kg.vocabulary import RDF

TOTALS = {
    Total.COUNT: "number of",
    Total.SUM: "total",
    Total.AVERAGE: "average",
    Total.MINIMUM: "lowest",
    Total.MAXIMUM: "highest",
    Total.ANY: "any",
}


class Nouns:
    def __init__(self, lookup: Lookup, plan: Plan) -> None:
        self.lookup = lookup
        self.shape = Shape(rules_for(lookup), plan)
        self._nodes = plan.nodes

    def noun(self, number: int) -> str:
        """Its kind, or else what it is to a neighbour, or else the kind that the schema shows."""
        if kind := self._nodes[number].kind:
            return self.lookup.noun(kind)
        held = [child for child in self.shape.children[number] if not self._nodes[child].negated]
        sides = self.shape.sides(number, held, entered=True)[::-1]
        for predicate, is_subject in sides:
            if not is_subject and (noun := self.property_noun(predicate)):
                return singular(noun) if not self.lookup.has_values_only(predicate) else noun
        kind = next(filter(None, (self._sole_kind(*side) for side in sides)), None)
        return self.lookup.noun(kind) if kind else "thing"

    def _sole_kind(self, predicate: Term, is_subject: bool) -> Term | None:
        end, *others = self.lookup.schema.ends(predicate, subjects=is_subject) or [None]
        return end.term if isinstance(end, Kind) and end.typed and not others else None

    def property_noun(self, predicate: Term) -> str | None:
        """The property as something that is had; None if it is said as a verb."""
        phrase = self.lookup.phrase(predicate)
        if predicate == RDF.type:
            return "kind"
        if phrase.form is Form.NOUN:
            return phrase.text
        is_awkward = phrase.form is Form.NOUN_VERB or phrase.is_adjective
        return f"{quoted(phrase.text)} value" if is_awkward else None

    def role(self, number: int) -> str | None:
        """What its parent has it as: an age; or an album, if nothing else links those kinds."""
        node, predicate = self._nodes[number], self.shape.predicate(number)
        noun = self.property_noun(predicate)
        if node.outward or not noun:
            return noun
        kind = node.kind or self._sole_kind(predicate, is_subject=True)
        is_plain = kind and not node.deep and _is_only_link(self.lookup, kind, predicate)
        return self.lookup.noun(kind) if kind and is_plain else None

    def headings(self) -> list[str]:
        columns = self.shape.plan.columns
        short = [self._heading(column, qualified=False) for column in columns]
        counts = Counter(short)
        return [
            self._heading(column, qualified=True) if counts[heading] > 1 else heading
            for column, heading in zip(columns, short, strict=True)
        ]

    def _heading(self, column: Measure, qualified: bool) -> str:
        node, noun = self._nodes[column.node], self.noun(column.node)
        if node.predicate and node.outward and (not column.total or noun == "thing"):
            noun = self.lookup.label(node.predicate)
        if column.total:
            noun = f"{TOTALS[column.total]} {plural(noun) if column.total is Total.COUNT else noun}"
        return (
            f"{noun} of {self.noun(node.parent)}" if qualified and node.parent is not None else noun
        )


def names(lookup: Lookup, terms: Sequence[Term], exact: bool) -> list[str]:
    """With `exact`, a thing's name comes with what tells it from its namesakes."""
    labels = lookup.snapshot.names.labels(terms)
    namesakes = defaultdict(list)
    for term in terms:
        name = one_line(labels.get(term, "something unnamed"))
        namesakes[quoted(name) if term.sort is Sort.TEXT else name].append(term)
    return [
        name + (_aside(lookup, name, same) if exact else "") for name, same in namesakes.items()
    ]


def _aside(lookup: Lookup, name: str, terms: list[Term]) -> str:
    if not (things := [term for term in terms if not term.is_literal]):
        return ""
    found = lookup.snapshot.names.find([name]).get(name, [])
    others = {m.term for m in found if m.name == name and not m.term.is_literal} - set(things)
    kinds = lookup.kinds([*things, *others])
    nouns = sorted({lookup.noun(kinds[thing][0]) for thing in things if kinds[thing]})
    notes = [" or ".join(nouns)] if nouns else []
    if len(things) > 1:
        notes.append(f"any of {len(things)}")
    elif any(kinds[other][:1] == kinds[things[0]][:1] for other in others):
        own = one_line(things[0].local_name)
        notes.append(one_line(things[0].value) if own == name else own)
    return f" ({', '.join(notes)})" if notes else ""


@lru_cache(maxsize=64)
def _is_only_link(lookup: Lookup, kind: Term, predicate: Term) -> bool:
    own, ends = Kind(kind), lookup.schema.ends(predicate)
    if own in ends or not all(isinstance(end, Kind) for end in ends):
        return False
    return {predicate} == {
        link.predicate
        for link in lookup.schema.links
        if (link.subject == own and link.object in ends)
        or (link.object == own and link.subject in ends)
    }
