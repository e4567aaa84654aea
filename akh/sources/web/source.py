"""The web as a source: of answers, and of verdicts on addresses and packages."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from akh.claims.model import Evidence, Form, Kind, Mention, Ruling, Stance, Verdict
from akh.deadline import Deadline
from akh.grounding.cache import GroundingCache
from akh.grounding.result import Confidence, QueryResult
from akh.grounding.router import Source
from akh.grounding.sanitiser import REDACTED, sanitize_grounding_query
from akh.sources import SourceError
from akh.sources.repo.manifests import Requirement, System
from akh.sources.repo.source import RepoSource
from akh.sources.review import Doubt, Review
from akh.sources.versions import numbers
from akh.sources.web import services
from akh.sources.web.client import Failure, Reply, Request, WebClient
from akh.sources.web.services import Package, Page
from akh.sources.words import about_versions, spelled_names

T = TypeVar("T")

_MOST_HITS = 5
_MOST_PACKAGES = 3
_MOST_REQUESTS = 200  # for one design


class _Got(NamedTuple, Generic[T]):
    value: T | None
    cause: str = ""  # why there is none
    was_sent: bool = True


class WebSource:
    def __init__(self, client: WebClient, repo: RepoSource, cache: GroundingCache) -> None:
        self._client = client
        self._settings = client.settings
        self._repo = repo
        self._cache = cache
        self.missing: str | None = None

    def state(self, deadline: Deadline) -> str:
        """What the repository declares decides what is asked."""
        try:
            return f"{self._settings} {self._repo.repository(deadline).manifests.state}"
        except SourceError:
            return str(self._settings)

    def answer(self, question: str, deadline: Deadline) -> QueryResult | None:
        if address := re.search(r"https?://\S+[^\s.,;:?!)]", question):
            return self._about_page(address[0], deadline)
        named = self._packages_in(question, deadline)
        public = [each for each in named if self._is_public(each)][:_MOST_PACKAGES]
        if about_versions(question) and (answer := self._about_packages(public, deadline)):
            return answer
        is_private = any(map(self._settings.is_private, spelled_names(question)))
        if is_private or not all(map(self._is_public, named)):
            self.missing = "A question that names a private package was not searched for"
            return None
        return self._search(question.replace(REDACTED, " "), deadline)

    def review(self, rulings: Mapping[Mention, Ruling], review: Review, deadline: Deadline) -> bool:
        """Settles what the repository could not. When thorough, also doubts what it could."""
        pages = {
            m: services.page_request(m.name)
            for m, r in rulings.items()
            if m.kind is Kind.URL and m.stance is not Stance.ASIDE
        }
        packages = {
            mention: self._package_request(ruling.package)
            for mention, ruling in rulings.items()
            if ruling.package
            and self._is_public(ruling.package)
            and (review.is_thorough or ruling.verdict is Verdict.PLANNED)
        }
        got_packages = self._fetch(packages.values(), services.read_package, deadline)
        got_pages = self._fetch(pages.values(), services.read_page, deadline)
        review.rulings |= {m: _page_ruling(m, got_pages[request]) for m, request in pages.items()}
        for mention, request in packages.items():
            package, cause, was_sent = got_packages[request]
            if package:
                _weigh(review, mention, rulings[mention], package, request)
            elif was_sent and rulings[mention].verdict is Verdict.PLANNED:
                reason, evidence = (
                    f"it could not be looked up: {cause}",
                    _evidence(request.url, cause),
                )
                review.rulings[mention] = Ruling(Verdict.UNCHECKED, reason, evidence=(evidence,))
        every: list[_Got[Any]] = [*got_packages.values(), *got_pages.values()]
        sent = [got for got in every if got.was_sent]
        failed = [got.cause for got in sent if got.value is None]
        if failed:
            deadline.check()
            if len(failed) == len(sent):
                raise SourceError(failed[0])
            self.missing = (
                f"{len(failed)} of {len(sent)} requests failed, the first since {failed[0]}"
            )
        return bool(sent)

    def _fetch(
        self, requests: Iterable[Request], read: Callable[[Reply | Failure], T], deadline: Deadline
    ) -> dict[Request, _Got[T]]:
        """Failures are not cached."""
        keys = {
            request: self._cache.key(request.url, Source.WEB, repr(self._settings))
            for request in requests
        }
        got = {
            request: _Got(value)
            for request, key in keys.items()
            if (value := self._cache.get(key)) is not None
        }
        wanted = [request for request in keys if request not in got]
        got |= dict.fromkeys(
            wanted[_MOST_REQUESTS:], _Got(None, f"only {_MOST_REQUESTS} are fetched", False)
        )
        for request, outcome in zip(
            wanted, self._client.get(wanted[:_MOST_REQUESTS], deadline), strict=False
        ):
            try:
                got[request] = _Got(read(outcome))
                self._cache.set(keys[request], got[request].value)
            except SourceError as error:
                got[request] = _Got(
                    None, str(error), isinstance(outcome, Reply) or outcome.was_sent
                )
        return got

    def _one(
        self, request: Request, read: Callable[[Reply | Failure], T], deadline: Deadline
    ) -> T | None:
        value, cause, was_sent = self._fetch([request], read, deadline)[request]
        if value is None and was_sent:
            deadline.check()
            raise SourceError(cause)
        if value is None:
            self.missing = f"The web was not asked ({cause})"
        return value

    def _about_page(self, address: str, deadline: Deadline) -> QueryResult | None:
        page = self._one(services.page_request(address), services.read_page, deadline)
        if page is None:
            return None
        summary = f"{address} answers {page.status}" + (f": {page.title}" if page.title else "")
        # That the page is there says little about what was asked of it.
        return _answer("page", summary, Confidence.MEDIUM, [_evidence(address, page.title)])

    def _about_packages(self, named: list[Requirement], deadline: Deadline) -> QueryResult | None:
        said, evidence, holds = [], [], {}
        for wanted in named:
            request = self._package_request(wanted)
            package = self._one(request, services.read_package, deadline)
            if not package or not package.versions:
                continue
            facts = [f"the latest is {package.latest.version}"] if package.latest else []
            if numbers(wanted.spec):
                release = package.best(wanted.spec)
                holds[str(wanted)] = bool(release and not release.is_deprecated)
                facts += [f"{wanted.spec} is not published"] if not release else []
            else:
                release = package.latest
            facts += (
                [f"{release.version} is {release.deprecation}"]
                if release and release.is_deprecated
                else []
            )
            said.append(f"{wanted.name} ({wanted.system}): {', and '.join(facts) or 'published'}")
            evidence.append(_evidence(request.url, said[-1]))
        if not said:
            return None
        answer = _answer("deps.dev", "; ".join(said), Confidence.HIGH, evidence)
        return answer.model_copy(update={"holds": holds, "intent": "version_check"})

    def _search(self, question: str, deadline: Deadline) -> QueryResult | None:
        if not self._settings.search_url:
            self.missing = "The web was not searched, since akh.toml gives no web.search_url"
            return None
        hits = self._one(
            services.search_request(self._settings.search_url, question),
            services.read_hits,
            deadline,
        )
        if not hits:
            return (
                None
                if hits is None
                else _answer("search", "The search found nothing", Confidence.NONE, [])
            )
        evidence = [_evidence(hit.url, hit.title) for hit in hits[:_MOST_HITS]]
        # A hit is a lead for the reader. akh has not read it.
        return _answer("search", f"{hits[0].title} ({hits[0].url})", Confidence.MEDIUM, evidence)

    def _packages_in(self, question: str, deadline: Deadline) -> list[Requirement]:
        """The repository's own that it names; or else a name with a version, in their systems."""
        try:
            own = [each.requirement for each in self._repo.packages(question, deadline)]
            systems = self._repo.repository(deadline).manifests.systems
        except SourceError:  # with no manifests, what is private cannot be told
            return []
        if own:
            return [each for each in own if each.system]
        name = r"(@?[a-z][\w./-]*\w)"
        match = re.search(
            rf"(?i)(?<![\w/.-]){name}(?: v?|@|==)(\d+\.[\d.]*\d?)|(?:version|release) of {name}()",
            question[:1000],
        )
        found = (match[1] or match[3], match[2] or "") if match else None
        return (
            [
                Requirement(system, found[0].lower(), found[1].rstrip("."))
                for system in systems or (System.PYPI, System.NPM)
            ]
            if found
            else []
        )

    def _is_public(self, package: Requirement) -> bool:
        is_secret = sanitize_grounding_query(package.name) != package.name
        return not (package.is_local or is_secret or self._settings.is_private(package.name))

    def _package_request(self, package: Requirement) -> Request:
        assert package.system
        return services.package_request(self._settings.packages_url, package.system, package.name)


def _page_ruling(mention: Mention, got: _Got[Page]) -> Ruling:
    if got.value is None:
        return Ruling(
            Verdict.UNCHECKED,
            got.cause,
            evidence=(_evidence(mention.name, got.cause),),
            settleable=got.was_sent,
        )
    verdict = Verdict.CONTRADICTED if got.value.is_gone else Verdict.VERIFIED
    if got.value.is_gone and mention.stance is Stance.CREATE and mention.form is not Form.LINK:
        verdict = Verdict.PLANNED
    reason = f"it answers {got.value.status}"
    return Ruling(verdict, reason, evidence=(_evidence(mention.name, got.value.title or reason),))


def _weigh(
    review: Review, mention: Mention, ruling: Ruling, package: Package, request: Request
) -> None:
    wanted = ruling.package
    assert wanted
    release = package.best(wanted.spec) if numbers(wanted.spec) else package.latest
    latest = package.latest.version if package.latest else None
    if release and release.is_deprecated:
        fact = f"{wanted.name} {release.version} is {release.deprecation}"
    elif not package.versions:
        fact = f"{wanted.system} has no public package called {wanted.name}"
    elif not release and numbers(wanted.spec):
        fact = f"{wanted} is not published" + (f"; the latest is {latest}" if latest else "")
    else:
        fact = ""
    evidence = _evidence(request.url, fact or f"{wanted} is published")
    cited = ruling._replace(evidence=(*ruling.evidence, evidence))
    if fact and not release and ruling.verdict is Verdict.PLANNED:
        cited = cited._replace(
            verdict=Verdict.CONTRADICTED,
            reason=fact,
            suggestion=latest and f"{wanted.name} {latest}",
        )
    elif fact and package.versions:  # a package that is only absent may be a private one
        review.doubts.append(
            Doubt(mention, str(wanted), _answer("deps.dev", fact, Confidence.MEDIUM, [evidence]))
        )
    review.rulings[mention] = cited


def _answer(
    tool: str, summary: str, confidence: Confidence, evidence: list[Evidence]
) -> QueryResult:
    return QueryResult(
        intent="external_check",
        source=Source.WEB,
        tool=tool,
        result_summary=summary,
        confidence=confidence,
        evidence=evidence,
    )


def _evidence(address: str, text: str) -> Evidence:
    return Evidence(source=Source.WEB, place=sanitize_grounding_query(address), text=text)
