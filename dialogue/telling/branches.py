"""A plan's trees in words: each node as a noun, with a clause for each thing required of it."""

from collections.abc import Sequence

from dialogue.english.phrases import Form
from dialogue.english.text import plural, quoted, series, singular, with_article
from dialogue.plan import Bar, Measure, Test, Top
from dialogue.planning.shape import terms_of
from dialogue.telling.nouns import TOTALS, Nouns, names
from kg import Op, Scale, Total
from kg.text import one_line

_IS = {Op.EQ: "", Op.NE: "not ", Op.LT: "under ", Op.LE: "at most "}
_IS |= {Op.GT: "over ", Op.GE: "at least "}
_IS_IN_TEXT = _IS | {Op.LT: "before ", Op.LE: "up to ", Op.GT: "after ", Op.GE: "not before "}
_SEARCHES = {Op.CONTAINS: "contain", Op.STARTS: "start with", Op.ENDS: "end with"}
_SCALES = {Scale.NUMBER: "", Scale.TEXT: " as text", Scale.AMOUNT: " as an amount"}


class Branches:
    """`exact` adds what only tells one reading from another: kinds after names, and scales."""

    def __init__(self, nouns: Nouns, exact: bool) -> None:
        self.nouns, self._exact = nouns, exact
        self._shape = shape = nouns.shape
        self._nodes, plan = shape.nodes, shape.plan
        self._contests: tuple[Bar | Top, ...] = (*plan.bars, *plan.tops)
        tests = [test for node in plan.nodes for tests in node.tests for test in tests]
        operands = (test.operand for test in (*tests, *(bar.test for bar in plan.bars)))
        self._referred = shape.shown | shape.contested
        self._referred |= {each.node for each in operands if isinstance(each, Measure)}

    def name(self, number: int) -> str | None:
        """The things that a node is said to be, if its tests do no more than name them."""
        node = self._nodes[number]
        tests = [tests[0] for tests in node.tests if len(tests) == 1]
        if not tests or len(tests) < len(node.tests):
            return None
        if any(test.op is not Op.EQ or test.negated or not terms_of(test) for test in tests):
            return None
        if node.apart:
            each = series([self._terms([test]) for test in tests])
            return f"each of {each}" if node.parent is None else f"{each} in turn"
        return self._terms(tests)

    def thing(self, number: int, article: str, many: bool = False, last: bool = True) -> str:
        """`a singer whose age is 30`. Brackets mark where clauses end, if more may follow."""
        node, noun, name = self._nodes[number], self.nouns.noun(number), self.name(number)
        owner = self._owner(number) if not name else None
        clauses = self.clauses(number, many and not name, skip=owner, own=not name)
        if name:
            is_said = not node.kind or not self._exact or f"({noun}" in name
            head = name if is_said else f"{name} as {with_article(noun)}"
            head = f"nothing that is {head}" if article == "no" else head
        else:
            noun = (plural(noun) if many else noun) + self._serial(number)
            head = with_article(noun) if article == "a" else f"{article} {noun}".strip()
        if owner is not None:
            head += f" of {self.thing(owner, 'a', last=last and not clauses)}"
            head += "," * bool(clauses)
        text = " and ".join(clauses)
        is_open = last and (len(clauses) < 2 or node.parent is None)
        return f"{head} {text}".strip() if is_open or not text else f"{head} ({text})"

    def clauses(
        self, number: int, many: bool = False, skip: int | None = None, own: bool = True
    ) -> list[str]:
        node = self._nodes[number]
        first = [self._own_tests(number, many)] if own and node.tests else []
        if node.other_than is not None:
            other = self.name(node.other_than) or f"that {self.nouns.noun(node.other_than)}"
            first.append(f"other than {other}")
        final = [self._contest(each) for each in self._contests if each.scope == number]
        choices: dict[int, list[int]] = {}
        for child in self._shape.children[number]:
            if child != skip and child not in self._shape.may_lack and not self._is_implied(child):
                choice = self._nodes[child].choice
                choices.setdefault(-1 - child if choice is None else choice, []).append(child)
        told = []
        for index, children in enumerate(choices.values(), 1):
            last = index == len(choices) and len(children) == 1 and not final
            texts = [self._branch(child, many, last) for child in children]
            told.append(texts[0] if len(texts) == 1 else f"either {' or '.join(texts)}")
        return [*first, *told, *final]

    def measure(
        self, measure: Measure, start: int, many: bool = False, scaled: bool = False
    ) -> str:
        """`average age`, `sales of the album`: a node as it is reached from one above it."""
        is_count = measure.total is Total.COUNT
        text = self._reference(measure.node, start, is_count or (many and not measure.total))
        text = f"{TOTALS[measure.total]} {text}" if measure.total else text
        has_scale = self._exact and not is_count and (scaled or measure.total)
        return text + (_SCALES[measure.scale] if has_scale else "")

    def _reference(self, number: int, start: int, many: bool = False) -> str:
        node, nouns, form = self._nodes[number], self.nouns, plural if many else str
        if number == start or node.parent is None:
            return form(nouns.noun(number))
        above = None if node.parent == start else f"the {self._reference(node.parent, start)}"
        role, noun = nouns.role(number), form(nouns.noun(number))
        predicate = self._shape.predicate(number)
        if role:
            is_said = not node.kind or not self._exact or singular(role) == nouns.noun(number)
            text = (
                form(role) + ("" if is_said else f" ({noun})") + (f" of {above}" if above else "")
            )
        elif held := nouns.property_noun(predicate):
            text = f"{noun} with {above or 'it'} as {held}"
        elif node.outward:
            text = f"{noun} that {above or 'it'} {nouns.lookup.phrase(predicate).verb()}"
        else:
            text = f"{noun} that {nouns.lookup.phrase(predicate).verb(plural=many)} {above or 'it'}"
        text += self._serial(number) + " at any depth" * node.deep
        # A branch that may be missing has no clause of its own, so its conditions go here.
        if self._shape.may_lack.intersection(self._shape.lineage(number)) and (
            clauses := self.clauses(number)
        ):
            text += f" ({' and '.join(clauses)})"
        return text

    def _branch(self, child: int, many: bool, last: bool) -> str:
        node, nouns, predicate = self._nodes[child], self.nouns, self._shape.predicate(child)
        has, be = ("have", "are") if many else ("has", "is")
        role, name, depth = nouns.role(child), self.name(child), " at any depth" * node.deep
        if role and not (name and not node.outward):
            return self._possession(child, role + self._serial(child) + depth, has, last)
        is_denied = node.negated and name is not None
        article = "no" if node.negated and not name else "a"
        if noun := nouns.property_noun(predicate):
            other = self.thing(child, article, last=last)
            return f"that {be} {'not ' * is_denied}the {noun}{depth} of {other}"
        phrase = nouns.lookup.phrase(predicate)
        verb = phrase.verb(plural=many and node.outward)
        if is_denied and phrase.form is Form.VERB:
            verb = f"never {verb}"
        elif is_denied:
            verb = verb.replace(" ", " not ", 1)
        if node.outward:
            return f"that {verb}{depth} {self.thing(child, article, last=last)}"
        return f"which {self.thing(child, article, last=False)} {verb}{depth}"

    def _possession(self, child: int, role: str, has: str, last: bool) -> str:
        node = self._nodes[child]
        clauses = self.clauses(child, own=False)
        is_typed = node.kind is not None and not role.startswith(self.nouns.noun(child))
        if not node.negated and node.outward and node.tests and not clauses and not is_typed:
            is_search = any(test.op.searches for tests in node.tests for test in tests)
            if self.name(child) or not is_search or not self._is_thing(child):
                return f"whose {role} {self._tests(child)}"
        if not node.negated and (is_typed or (node.outward and self.name(child))):
            return f"whose {role} is {self.thing(child, 'a', last=last)}"
        head = f"no {role}" if node.negated else with_article(role)
        clauses = self.clauses(child)
        clauses[:0] = [f"that is {with_article(self.nouns.noun(child))}"] * is_typed
        text = " and ".join(clauses)
        text = text if not text or (last and len(clauses) < 2) else f"({text})"
        return f"that {has} {head} {text}".strip()

    def _own_tests(self, number: int, many: bool) -> str:
        text = self._tests(number)
        if self._is_thing(number) and any(
            isinstance(test.operand, str) for tests in self._nodes[number].tests for test in tests
        ):
            return f"whose name {text}"
        return f"that are {text[3:]}" if many and text.startswith("is ") else f"that {text}"

    def _tests(self, number: int) -> str:
        node = self._nodes[number]
        if name := self.name(number):
            return f"is {name}"
        each = [" and ".join(map(self._test, tests)) for tests in node.tests]
        joint = " in one case and " if node.apart else " or "
        text = ("," * any(len(tests) > 1 for tests in node.tests) + joint).join(each)
        return text + " in another" * node.apart

    def _test(self, test: Test) -> str:
        operand = test.operand
        if isinstance(operand, Measure):
            root = self._shape.lineage(operand.node)[-1]
            if operand.node == root and operand.total is Total.COUNT:
                value = f"the number of {self.thing(root, '', many=True, last=False)}"
            else:
                others = self.thing(root, "all", many=True, last=False)
                value = f"the {self.measure(operand, root)} of {others}"
        elif isinstance(operand, tuple):
            value = self._terms([test])
        else:
            value = quoted(one_line(operand)) if isinstance(operand, str) else f"{operand:.15g}"
        if verb := _SEARCHES.get(test.op):
            first, _, rest = verb.partition(" ")
            said = f"does not {verb}" if test.negated else f"{first}s {rest}".strip()
            return f"{said} {value}"
        how = (_IS_IN_TEXT if test.scale is Scale.TEXT else _IS)[test.op]
        scale = _SCALES[test.scale] if self._exact and test.scale is Scale.AMOUNT else ""
        return f"is {'not ' * test.negated}{how}{value}{scale}".replace("is not not ", "is ", 1)

    def _terms(self, tests: Sequence[Test]) -> str:
        terms = [term for test in tests for term in terms_of(test)]
        return series(names(self.nouns.lookup, terms, self._exact), "or")

    def _contest(self, contest: Bar | Top) -> str:
        measure = self.measure(contest.measure, contest.scope, scaled=True)
        if contest.measure[:2] == (contest.scope, None):
            measure = measure.replace(self.nouns.noun(contest.scope), "value", 1)
        if isinstance(contest, Bar):
            return f"whose {measure} {self._test(contest.test)}"
        text = f"with the {'highest' if contest.descending else 'lowest'} {measure}"
        text = text if contest.count is None else f"among the {contest.count:,} {text}"
        return text + " in its group" * contest.within

    def _owner(self, number: int) -> int | None:
        """The child that a bare value is best named by: `the capital of Texas`."""
        if self._nodes[number].kind or self._nodes[number].parent is not None:
            return None
        for child in self._shape.children[number]:
            node = self._nodes[child]
            is_plain = not (node.outward or node.negated or node.deep or node.choice is not None)
            noun = self.nouns.property_noun(self._shape.predicate(child))
            is_told = not self._is_implied(child) and child not in self._shape.may_lack
            if is_plain and is_told and noun and self.nouns.noun(number) in (noun, singular(noun)):
                return child
        return None

    def _is_implied(self, branch: int) -> bool:
        """Whether the references to its nodes say all that there is to say of it."""
        scopes = {contest.scope for contest in self._contests}
        return all(
            not (node.tests or node.negated or n in scopes)
            and node.choice is None
            and node.other_than is None
            and (n in self._referred or self._shape.children[n])
            for n, node in ((n, self._nodes[n]) for n in self._shape.below[branch])
        )

    def _is_thing(self, number: int) -> bool:
        sides = self._shape.sides(number, self._shape.children[number], entered=True)
        values_only = self.nouns.lookup.has_values_only
        return not any(values_only(each) and not is_subject for each, is_subject in sides)

    def _serial(self, number: int) -> str:
        """Tells apart the branches of one parent that are alike, if any is referred to."""
        node = self._nodes[number]
        alike = [n for n, other in enumerate(self._nodes) if other[:4] == node[:4]]
        is_referred = any(self._shape.below[each] & self._referred for each in alike)
        is_later = node.parent is not None and number != alike[0]
        return f" #{alike.index(number) + 1}" if self._exact and is_referred and is_later else ""
