"""A whole plan in plain words, so that a misreading can be seen."""

from dialogue.english.text import series, with_article
from dialogue.lookup import Lookup
from dialogue.plan import Measure, Plan
from dialogue.telling.branches import Branches
from dialogue.telling.nouns import Nouns
from kg import Total


def interpretation_of(lookup: Lookup, plan: Plan) -> str:
    """`name and age of each singer that has no album, sorted by age, descending`."""
    words = Branches(Nouns(lookup, plan), exact=True)
    if not plan.columns:
        return f"whether {statement(words)}"
    order = [
        words.measure(measure, 0, scaled=True) + ", descending" * descending
        for measure, descending in plan.order
    ]
    return _asked(words, None) + (f", sorted by {', then by '.join(order)}" if order else "")


def topic(words: Branches, many: bool) -> str:
    """What an answer's values are, to follow "the": `ages of the singers that have no album`."""
    return _asked(words, many).removeprefix("the ")


def statement(words: Branches) -> str:
    """What a yes would mean."""
    name, kind = words.name(0), words.nouns.shape.nodes[0].kind
    if not name:
        return f"there is {words.thing(0, 'a')}"
    clauses = words.clauses(0, own=False)
    opening, _, rest = clauses[0].partition(" ") if len(clauses) == 1 and not kind else ("", "", "")
    if said := {"whose": f"the {rest}", "that": f"{name} {rest}", "which": f"{rest} {name}"}.get(
        opening
    ):
        return f"for {name}, {said}" if opening == "whose" else said
    noun = with_article(words.nouns.noun(0)) if kind else "something"
    return f"{name} is {noun} {' and '.join(clauses)}".strip()


def _asked(words: Branches, many: bool | None) -> str:
    """`many` is None for a question, which does not know how many answers it has."""
    plan = words.nouns.shape.plan
    totals = [column for column in plan.columns if column.total]
    plain = [column.node for column in plan.columns if not column.total]
    is_each = not totals or 0 in (*plain, *plan.groups)
    values = totals or [column for column in plan.columns if column.node]
    is_plural = bool(many) and len(plan.columns) == 1
    parts = [
        "number" if each[:2] == (0, Total.COUNT) else words.measure(each, 0, is_plural)
        for each in values
    ]
    if any(each[:2] == (0, Total.COUNT) for each in values):
        things = words.thing(0, "", many=True)
    elif many is None:
        things = words.thing(0, "each" if is_each else "all", many=not is_each)
    else:
        is_one = any(top.scope == 0 and top.count is None for top in plan.tops)
        things = words.thing(0, "the", many=many or not (is_each or is_one))
    if 0 in plain:
        parts[:0] = [words.measure(Measure(node), 0) for node in plain if node and totals]
        text = f"{things}, with {series(parts)}" if parts else things
    else:
        text = f"{series(parts)} of {things}"
    keys = [words.measure(Measure(node), 0) for node in plain if totals and 0 not in plain]
    keys += (
        words.measure(Measure(node), 0) + " (not shown)" * (many is None and node not in plain)
        for node in plan.groups
        if node not in plain or not totals
    )
    return f"{text}{',' * (many is None)} for each {series(keys)}" if keys else text
