"""A program written against any release keeps working."""

import pytest

from tests.surface import breaks, pinned, surface


def test_nothing_released_is_broken_and_all_that_is_public_is_pinned():
    assert breaks(pinned(), surface()) == []
    assert surface() == pinned(), "to release what is new, run: python tests/surface.py"


@pytest.mark.parametrize(
    ("now", "found"),
    [
        ({}, ["f is gone"]),
        ({"f": {"1:a", "!a"}}, ["f lost 2:b"]),
        ({"f": {"1:a", "!a", "2:b", "!b"}}, ["f needs b"]),
        ({"f": {"1:a", "2:b", "3:c"}, "g": set()}, []),
    ],
)
def test_what_counts_as_a_break(now, found):
    assert breaks({"f": {"1:a", "!a", "2:b"}}, now) == found
