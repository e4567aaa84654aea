"""How thoroughly a design is grounded at each step from one phase to the next."""

from enum import StrEnum


class Tier(StrEnum):
    LIGHT = "light"
    MINI = "mini"
    STANDARD = "standard"
    FULL = "full"


_LATE_TIERS = {("DEVELOP", "DELIVER"): Tier.STANDARD, ("DELIVER", "COMPLETE"): Tier.FULL}


def select_tier(mode: str, from_phase: str, to_phase: str) -> Tier:
    """Light throughout in SPEED mode; otherwise mini, until the last two steps. Case is ignored."""
    if mode.upper() == "SPEED":
        return Tier.LIGHT
    return _LATE_TIERS.get((from_phase.upper(), to_phase.upper()), Tier.MINI)
