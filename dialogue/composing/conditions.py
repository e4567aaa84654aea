"""Tests on a spot, and how they go together."""

from dialogue.composing import costs
from dialogue.composing.columns import Profile
from dialogue.composing.draft import Draft
from dialogue.composing.phrases import Amount
from dialogue.plan import Test
from kg import Op, Scale

OPPOSITE = {Op.GT: Op.LE, Op.GE: Op.LT, Op.LT: Op.GE, Op.LE: Op.GT, Op.EQ: Op.NE}
_AFTER_ALL = "~"  # sorts after any character of a date, so that all of 2005 is before "2005~"


def tested(draft: Draft, index: int, *tests: Test) -> Draft:
    """Adds tests to a spot. The small words before them say how they go with any that it has."""
    spot, cue = draft.spots[index], draft.cue
    old, apart = spot.tests, spot.apart
    if old and index < draft.inherited and index != draft.tested:  # a follow-up
        if draft.widens:
            return draft.change(index, tests=(*old, tests)).settle(index).but(tested=index)
        is_new = draft.replaces or (_exclude(old[-1], tests) and not draft.joined)
        old = () if is_new else old
    if old and old[-1][-1].op is Op.NE and tests[0].op is Op.EQ:  # "not A or B"
        new = (*old[:-1], (*old[-1], tests[0]._replace(op=Op.NE)))
    elif old and ("or" in cue or _exclude(old[-1], tests)):
        new, apart = (*old, tests), "or" not in cue and cue != (",",)
        draft = draft.but(costs.LOOSE_END * (not draft.joined))
    else:
        new = (*old[:-1], (*(old[-1] if old else ()), *tests))
    return draft.change(index, tests=new, apart=apart).settle(index).but(tested=index, joined=False)


def _exclude(old: tuple[Test, ...], new: tuple[Test, ...]) -> bool:
    """Whether one value could hardly pass both."""
    a, b = old[-1], new[0]
    if a.op is Op.EQ and b.op is Op.EQ:
        return True
    low, high = (a, b) if a.op in (Op.GT, Op.GE) else (b, a)
    is_range = low.op in (Op.GT, Op.GE) and high.op in (Op.LT, Op.LE)
    if is_range and isinstance(low.operand, str) and isinstance(high.operand, str):
        return low.operand >= high.operand
    if is_range and isinstance(low.operand, int | float) and isinstance(high.operand, int | float):
        return low.operand >= high.operand
    return False


def tests_for(amount: Amount, profile: Profile | None) -> tuple[Test, ...] | None:
    """None if such values cannot be compared with it. With no profile, the values are totals."""
    tests = []
    for op, given in amount.bounds:
        op = op or Op.EQ
        if isinstance(given, str):
            tests.append(Test(op, given, Scale.TEXT))
        elif profile and profile.is_date and given.date:
            tests.append(_dated(op, given.date))
        elif given.number is not None and (profile is None or profile.is_number):
            tests.append(Test(op, float(given.number), profile.scale if profile else Scale.NUMBER))
        else:
            return None
    return tuple(tests)


def _dated(op: Op, date: str) -> Test:
    if op in (Op.EQ, Op.NE):
        return Test(Op.STARTS, date, Scale.TEXT, negated=op is Op.NE)
    return Test(op, date + _AFTER_ALL * (op in (Op.GT, Op.LE)), Scale.TEXT)


def denied(test: Test) -> Test:
    if test.op in OPPOSITE:
        return test._replace(op=OPPOSITE[test.op])
    return test._replace(negated=not test.negated)
