"""A repository as facts, in one part for each file."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from akh.facts import AKH, about
from akh.sources.repo.filetypes import LANGUAGES, suffix_of
from akh.sources.repo.manifests import Stated
from akh.sources.repo.repository import Repository
from akh.sources.repo.symbols import Call, Definition, Import
from kg import Part, Term
from kg.statements import Statement
from kg.text import one_line
from kg.vocabulary import RDF, SKOS

_IN_FILE = 0.9  # confidence in a call to the only thing of that name in the caller's file
_BY_NAME = 0.6  # and to the only one in the repository
_CALLABLE = ("class", "type", "function", "method")
_FAMILIES = {"javascript": "typescript", "tsx": "typescript"}

Target = tuple[str, str]  # a path and a full name
Resolved = dict[tuple[str, Target], tuple[int, float]]  # by caller and target: line, confidence


def file_node(path: str) -> Term:
    return Term.mint("file", path)


def file_parts(repo: Repository) -> Iterator[Part]:
    defined = {
        path: repo.index.defined_in(path)
        for path in repo.index.keys
        if suffix_of(path) in LANGUAGES
    }
    targets: dict[tuple[str, str], list[tuple[Target, str]]] = defaultdict(list)
    for path, definitions in defined.items():
        for name, full_name, kind in {(d.name, d.full_name, d.kind) for d in definitions}:
            if kind in _CALLABLE:
                targets[_family(path), name].append(((path, full_name), kind))
    stated = defaultdict(list)
    for each in repo.manifests.declared:
        system = each.requirement.system
        stated[each.path].append((each, False))
        for locked in repo.manifests.locked(each.requirement.name, {system}) if system else ():
            stated[locked.path].append((locked, True))
    for path in repo.tree.entries:
        imports, calls = repo.index.needs(path).imports, repo.index.calls(path)
        resolved = _resolve(path, calls, defined.get(path, []), targets)
        own, packages = defined.get(path, []), stated.get(path, [])
        stamp = hashlib.sha256(repr((repo.index.keys.get(path), resolved, packages)).encode())
        statements = partial(_statements, path, own, imports, resolved, packages)
        yield Part(path, stamp.hexdigest()[:32], statements)


def _resolve(
    path: str,
    calls: list[Call],
    own: list[Definition],
    targets: dict[tuple[str, str], list[tuple[Target, str]]],
) -> Resolved:
    """By name alone, and only where the name leaves no choice."""
    family, resolved = _family(path), Resolved()
    local = defaultdict(set)
    for each in own:
        if each.kind in _CALLABLE:
            local[each.name].add(((path, each.full_name), each.kind))
    for caller, name, is_qualified, line in calls:
        found = list(local[name]) if name in local else targets.get((family, name), [])
        if len(found) == 1:
            [(target, kind)] = found
            if is_qualified or kind != "method" or family == "java":
                is_sure = name in local and (kind == "method" or not is_qualified)
                resolved.setdefault((caller, target), (line, _IN_FILE if is_sure else _BY_NAME))
    return resolved


def _statements(
    path: str,
    defined: list[Definition],
    imports: list[Import],
    calls: Resolved,
    stated: list[tuple[Stated, bool]],
) -> Iterator[Statement]:
    file, shown = file_node(path), one_line(path)
    yield from about(file, shown, AKH.File, language=LANGUAGES.get(suffix_of(path)))
    if "/" in path:
        yield file, SKOS.altLabel, Term.literal(path.rpartition("/")[2]), None, shown, 1.0
    for each in defined:
        if each.kind != "field":
            symbol, place = _symbol(path, each.full_name), f"{shown}:{each.line}"
            yield symbol, RDF.type, getattr(AKH, each.kind.title()), None, place, 1.0
            yield symbol, AKH.definedIn, file, None, place, 1.0
            if each.scope:
                yield symbol, SKOS.altLabel, Term.literal(each.name), None, place, 1.0
    for module, line, _ in imports:
        yield file, AKH.imports, Term.literal(module), None, f"{shown}:{line}", 1.0
    for (caller, target), (line, confidence) in calls.items():
        subject = _symbol(path, caller) if caller else file
        yield subject, AKH.calls, _symbol(*target), None, f"{shown}:{line}", confidence
    for (wanted, _, line), is_locked in stated:
        node = Term.mint("package", wanted.system or "language", wanted.name)
        place = f"{shown}:{line}"
        if is_locked:
            yield from about(node, place, None, lockedVersion=wanted.spec)
        else:
            yield from about(
                node, place, AKH.Package if wanted.system else AKH.Language, version=wanted.spec
            )
            yield from about(file, place, None, dependsOn=node)


@lru_cache(maxsize=10_000)
def _symbol(path: str, full_name: str) -> Term:
    return Term.mint("symbol", path, full_name)


def _family(path: str) -> str:
    language = LANGUAGES.get(suffix_of(path), "")
    return _FAMILIES.get(language, language)
