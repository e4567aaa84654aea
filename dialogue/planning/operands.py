"""A total that is compared with its own tree gets a tree of its own, or it would need itself."""

from dataclasses import replace

from dialogue.plan import Measure, Node, Plan, Test


def separated(plan: Plan) -> Plan:
    """The copy has the tree's conditions, but for its contests and its comparisons with totals."""
    roots: list[int] = []
    for number, node in enumerate(plan.nodes):
        roots.append(number if node.parent is None else roots[node.parent])
    added: list[Node] = []

    def apart(test: Test, at: int) -> Test:
        operand = test.operand
        if not isinstance(operand, Measure) or roots[operand.node] not in (0, roots[at]):
            return test
        tree = [number for number, root in enumerate(roots) if root == roots[operand.node]]
        moved = {old: new for new, old in enumerate(tree, len(plan.nodes) + len(added))}
        added.extend(_copy(plan.nodes[number], moved) for number in tree)
        return test._replace(operand=operand._replace(node=moved[operand.node]))

    nodes = [
        node._replace(tests=tuple(tuple(apart(t, n) for t in tests) for tests in node.tests))
        if node.tests
        else node
        for n, node in enumerate(plan.nodes)
    ]
    bars = tuple(bar._replace(test=apart(bar.test, bar.scope)) for bar in plan.bars)
    return replace(plan, nodes=(*nodes, *added), bars=bars) if added else plan


def _copy(node: Node, moved: dict[int, int]) -> Node:
    kept = [tuple(t for t in tests if not isinstance(t.operand, Measure)) for tests in node.tests]
    return node._replace(
        parent=None if node.parent is None else moved[node.parent],
        other_than=None if node.other_than is None else moved.get(node.other_than),
        tests=tuple(kept) if all(kept) else (),
    )
