"""The files that a design says it will create, modify or delete."""

from collections.abc import Mapping
from typing import Literal

from akh.claims.model import Kind, Mention, Ruling, Stance, Verdict
from akh.grounding.result import ImpactFile, ImpactScanResult
from akh.sources.repo.filetypes import suffix_of
from akh.sources.repo.tree import Tree

_CHANGING = (Stance.CREATE, Stance.MODIFY, Stance.DELETE, Stance.EXTEND, Stance.TARGET)


def stated_impact(rulings: Mapping[Mention, Ruling], tree: Tree) -> ImpactScanResult:
    files: dict[str, ImpactFile] = {}
    for mention, ruling in rulings.items():
        path = ruling.path
        if mention.kind is not Kind.PATH or mention.stance not in _CHANGING or not path:
            continue
        change: Literal["create", "modify", "delete"]
        if path in tree.entries:
            change = "delete" if mention.stance is Stance.DELETE else "modify"
        elif ruling.verdict is Verdict.PLANNED and suffix_of(path):
            change = "create"
        else:
            continue
        if path not in files or change == "delete":
            files[path] = ImpactFile(path=path, change=change, reason=mention.place)
    whole = [
        f
        for f in files.values()
        if f.change != "create" or not any(p.endswith(f"/{f.path}") for p in files)
    ]
    return ImpactScanResult(files=whole)


def impact_markdown(impact: ImpactScanResult) -> str:
    def cell(text: str) -> str:
        return "".join(
            f"\\{char}" if char in "\\`*_[]<>|&" else char for char in " ".join(text.split())
        )

    rows = [f"| {cell(file.path)} | {file.change} | {cell(file.reason)} |" for file in impact.files]
    table = (
        ["| File | Change | Stated at |", "|---|---|---|", *rows] if rows else ["It names none."]
    )
    intro = "The files that the design says it will change. Their risk is not assessed."
    return "\n".join(["# Impact scan", "", intro, "", *table, ""])
