"""Finding a grid's header, and telling a table from a list of triples."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, dropwhile, islice, zip_longest

from kg.readers.grid import Grid, GridRow
from kg.readers.options import Shape
from kg.readers.values import is_quantity
from kg.words import counted, lower_words, name_key

_SAMPLE = 2_000  # rows
_LONGEST_PREAMBLE = 20
_ROLES = (
    ("subject", "subj", "s", "head", "entity", "source", "from"),
    ("predicate", "pred", "p", "relation", "relationship", "rel", "property", "attribute", "verb"),
    ("object", "obj", "o", "tail", "value", "target", "to"),
    ("confidence", "conf", "certainty", "probability", "score"),
)
_HEADINGS = {"category", "code", "id", "kind", "label", "name", "status", "title"}
_RELATION = re.compile(
    r"^(has|is)([ _A-Z])|[ _](of|by|in|to|on|for|at|with)$|[a-z](Of|By|In|To|On)$|^[a-z]+[^su]s$"
)
_CONFIDENCE = re.compile(r"0?[.,]\d+|[01]([.,]0+)?")
_YEAR = re.compile(r"(19|20)\d\d(-\d\d){0,2}")


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header: GridRow | None
    start: int  # how many of the grid's rows come before the data
    # For a list of triples: the columns of subject, predicate, object and perhaps confidence.
    roles: tuple[int, ...] = ()

    def body(self) -> Iterator[GridRow]:
        return islice(self.grid.rows(), self.start, None)


def find_layout(grid: Grid) -> Layout:
    options = grid.file.options
    sample = list(islice(grid.rows(), _SAMPLE))
    if not sample:
        raise grid.error("it is empty")
    top = _top(grid, sample)
    skipped, first = top, sample[top]
    if grid.headed is None and options.header_row is None and (both := _two_rows(sample, top)):
        skipped, top, first = both
    rest = sample[top + 1 :]
    roles = () if options.shape == Shape.TABLE else _roles(first[1])
    headed = grid.headed if options.header_row is None else options.header_row > 0
    if roles and headed is not False:
        layout = Layout(grid, first, top + 1, roles)
    elif options.shape == Shape.TRIPLES or (
        not headed and options.shape is None and _is_triple_list(grid, sample[top:])
    ):
        # With no header to mark where the data starts, a short first row may be a broken triple.
        if options.header_row is None:
            skipped = top = len(sample) - len(list(dropwhile(_is_title, sample)))
        width = max(3, min(4, max(len(cells) for _, cells in sample)))
        layout = Layout(grid, first if headed else None, top + bool(headed), tuple(range(width)))
    elif headed or (headed is None and _is_header(first[1], rest)):
        layout = Layout(grid, first, top + 1)
    else:
        layout = Layout(grid, None, top)
    if skipped:
        grid.warn(f'{counted(skipped, "row")} above the data left out, from "{_start(sample[0])}"')
    if headed is None and options.shape is None and not layout.roles and _may_be_triples(sample):
        grid.warn("read as a table with a header; if its rows are triples, add --as triples")
    if layout.start >= len(sample):
        raise grid.error("it has a header and no rows; if that row is a fact, add --as triples")
    return layout


def _top(grid: Grid, sample: list[GridRow]) -> int:
    """The index of the first row that is no title, note or group heading."""
    wanted = grid.file.options.header_row
    if grid.headed or wanted == 0:
        return 0
    if wanted:
        numbers = [number for number, _ in sample]
        if wanted not in numbers:
            raise grid.error(f"row {wanted} is empty or absent, so it cannot be the header")
        return numbers.index(wanted)
    width = Counter(filled(cells) for _, cells in sample[:50]).most_common(1)[0][0]
    full = next(index for index, (_, cells) in enumerate(sample) if filled(cells) >= width)
    # Where the data is set off from narrower rows by an empty one, all of those are a preamble.
    set_off = sample[full][0] if full and sample[full][0] > sample[full - 1][0] + 1 else 0
    for index, (number, cells) in enumerate(sample[:_LONGEST_PREAMBLE]):
        below = sample[index + 1] if index + 1 < len(sample) else (number, [])
        narrower = filled(cells) < filled(below[1])
        # A header with a blank heading is narrower than its data too, but that is not all words.
        above_header = narrower and not any(map(is_quantity, below[1]))
        is_sparse = filled(cells) < 2 or filled(cells) <= width / 2
        is_aside = number < set_off or cells[0].startswith("#") or cells[0].endswith(":")
        is_group = above_header and filled(cells) < filled(below[1]) - 1
        if _roles(cells) or not ((filled(cells) < width and (is_sparse or is_aside)) or is_group):
            return index
    return 0


def _two_rows(sample: list[GridRow], top: int) -> tuple[int, int, GridRow] | None:
    """A header in two rows (Sales and Costs over Q1, Q2, Q1, Q2): their indexes and their join."""
    for upper in range(max(top - 1, 0), min(top + 1, len(sample) - 2)):
        (above, groups), (number, headings) = sample[upper : upper + 2]
        pairs = list(zip_longest(groups, headings, fillvalue=""))
        own = [heading for heading in headings if heading]
        is_spanning = filled(groups) > 1 and any(heading and not group for group, heading in pairs)
        needs_groups = len(set(own)) < len(own)
        has_data_below = any(map(is_quantity, sample[upper + 2][1]))
        if number == above + 1 and is_spanning and needs_groups and has_data_below:
            if any(is_quantity(heading) and not _YEAR.fullmatch(heading) for heading in own):
                return None
            spread = accumulate([group for group, _ in pairs], _carried)
            parts = (dict.fromkeys((g, h)) for g, (_, h) in zip(spread, pairs, strict=True))
            return upper, upper + 1, (number, [" ".join(each).strip() for each in parts])
    return None


def _carried(last: str, group: str) -> str:
    return group or last


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_title(row: GridRow) -> bool:
    return filled(row[1]) == 1 or row[1][0].startswith("# ")


def _start(row: GridRow) -> str:
    return next(filter(None, row[1]))[:40]


def _roles(headings: list[str]) -> tuple[int, ...]:
    """The columns that are headed subject, predicate, object and confidence, if those are."""
    keys = [name_key(heading) for heading in headings]
    found = [next((keys.index(word) for word in words if word in keys), None) for words in _ROLES]
    roles = tuple(column for column in found if column is not None)
    if None in found[:3]:
        return ()
    # Beside other columns, only the unmistakable headings count: source, relation and target
    # may as well be three of a table's.
    is_plain = {words[0] for words in _ROLES[:3]} <= set(keys)
    return roles if is_plain or len(roles) == filled(headings) else ()


def _is_triple_list(grid: Grid, sample: list[GridRow]) -> bool:
    """Three columns, or four with a confidence; no header; and a middle column that repeats."""
    width = Counter(len(cells) - (cells[3:] == [""]) for _, cells in sample).most_common(1)[0][0]
    rows = [cells for _, cells in sample if len(cells) >= 3]
    if width not in (3, 4) or any(is_quantity(cells[1]) for cells in rows):
        return False
    fourth = [cell for cells in rows for cell in cells[3:] if cell]
    if width == 4 and (
        all(map(str.isdigit, fourth)) or not all(map(_CONFIDENCE.fullmatch, fourth))
    ):
        return False
    if grid.unit == "item":  # in JSON, a list of three is a triple
        return True
    first, *rest = rows
    relation = name_key(first[1])
    if len({name_key(cells[1]) for cells in rows}) == len(rows):
        return False
    if _may_be_triples(sample) and _looks_like_the_rest(first, rest):
        return True
    # A header's words do not come again further down; a first triple's usually do.
    later = (cells for _, cells in islice(grid.rows(), 1, None) if cells is not first)
    return is_quantity(first[2]) or any(
        cells != first
        and (relation in map(name_key, cells[1:2]) or first[0] in cells or first[2] in cells)
        for cells in (later if len(sample) == _SAMPLE else rest)
    )


def _may_be_triples(sample: list[GridRow]) -> bool:
    """Three columns, a middle one that repeats, and no word on top that only a header has."""
    top = {word for cell in sample[0][1] for word in lower_words(cell)}
    middle = [cells[1] for _, cells in sample if len(cells) == 3]
    is_repeating = len(set(middle)) < len(middle) == len(sample) and not is_quantity(middle[-1])
    return is_repeating and not top & _HEADINGS and any(map(_RELATION.search, middle))


def _looks_like_the_rest(first: list[str], rest: list[list[str]]) -> bool:
    """`Paris, capital of, France` has the capitals of the rows below, or a relation's wording."""
    shapes = Counter(tuple(cell[:1].islower() for cell in cells[:2]) for cells in rest)
    own = tuple(cell[:1].islower() for cell in first[:2])
    is_phrase = len(lower_words(first[1])) > 1 and bool(_RELATION.search(first[1]))
    is_phrase = is_phrase and sum(bool(_RELATION.search(c[1])) for c in rest) > len(rest) / 2
    return is_phrase or own == (False, True) == shapes.most_common(1)[0][0]


def _is_header(cells: list[str], rest: list[GridRow]) -> bool:
    """A first row is the header unless it has numbers or dates, or values that come again."""
    again = sum(
        any(row[column : column + 1] == [text] and row != cells for _, row in rest)
        for column, text in enumerate(cells)
        if text and name_key(text) not in _HEADINGS
    )
    if again >= max(len(cells) / 4, 1) and not _HEADINGS.intersection(map(name_key, cells)):
        return False
    for column, text in enumerate(cells):
        if is_quantity(text):
            below = [row[column] for _, row in rest[:20] if column < len(row) and row[column]]
            if not _YEAR.fullmatch(text) or (below and all(map(_YEAR.fullmatch, below))):
                return False
    return True
