"""The cascade, the cache, time limits and the enforcer."""

import os
import threading

import pytest

from akh import (
    GroundingCache,
    GroundingEnforcer,
    GroundingResult,
    ImpactScanResult,
    Limits,
    QueryResult,
    Source,
    SourceError,
    execute_cascade,
    merge_grounding_and_impact,
)


class Scripted:
    def __init__(self, source, outcome, **holds):
        self.source, self.outcome, self.holds = source, outcome, holds
        self.asked, self.version = [], 1

    def state(self, deadline):
        return str(self.version)

    def answer(self, question, deadline):
        self.asked.append(question)
        if self.outcome == "fails":
            raise SourceError("it is down")
        if self.outcome == "hangs":
            threading.Event().wait()
        return QueryResult(
            source=self.source,
            result_summary=self.outcome,
            confidence=self.outcome,
            holds=self.holds,
        )


def sources(*outcomes):
    return {
        source: Scripted(source, outcome) for source, outcome in zip(Source, outcomes, strict=False)
    }


def ask(answerers, tier="standard", question="how?", **options):
    return execute_cascade(list(Source), question, tier, answerers=answerers, **options)


@pytest.mark.parametrize(("tier", "tried"), [("standard", ["repo", "web"]), ("full", list(Source))])
def test_only_the_full_tier_goes_on_after_a_high_answer(tier, tried):
    result = ask(sources("low", "high", "medium"), tier)
    assert (result.routing.sources_tried, result.confidence) == (tried, "high")
    assert result.routing.fallback_used


def test_a_source_that_is_off_has_not_failed():
    result = ask(sources("none"))
    assert (result.routing.sources_off, result.all_sources_failed) == (["web", "history"], False)


def test_the_same_question_is_asked_once_until_its_source_changes_or_time_passes():
    """Acceptance test 5."""
    clock, answerers = [0], sources("high")
    cache = GroundingCache(clock=lambda: clock[0])

    def is_cached():
        return ask(answerers, cache=cache).queries[0].cached

    assert (is_cached(), is_cached(), len(answerers["repo"].asked)) == (False, True, 1)
    answerers["repo"].version = 2
    assert (is_cached(), is_cached()) == (False, True)
    clock[0] = 301
    assert not is_cached()


def test_an_edit_is_never_served_stale(shop, project):
    def answer():
        return execute_cascade(["repo"], "where is `refund`?", project=project).queries[0]

    assert (answer().confidence, answer().cached) == ("none", True)
    shop.write({"src/pay.py": "def refund(): pass"})
    assert answer().result_summary == "Found at src/pay.py:1"


def test_failures_are_not_cached():
    cache, answerers = GroundingCache(), sources("fails")
    ask(answerers, cache=cache)
    answerers["repo"].outcome = "high"
    assert ask(answerers, cache=cache).confidence == "high"


def test_no_source_sees_a_secret():
    """Acceptance test 6."""
    answerers = sources("high")
    result = ask(answerers, question="why is API_KEY=abc refused")
    assert answerers["repo"].asked == [result.queries[0].question] == ["why is [REDACTED] refused"]
    assert "GR-005" in result.notes


@pytest.mark.parametrize(("tier", "blocking"), [("standard", False), ("full", True)])
def test_a_hung_source_is_left_and_the_rest_is_returned(tier, blocking):
    """Resilience test R1."""
    result = ask(sources("medium", "hangs", "low"), tier, limits=Limits(1, 5))
    assert [answer.source for answer in result.queries] == ["repo", "history"]
    assert (result.timed_out, result.blocking, "GR-002" in result.notes) == (True, blocking, True)


def test_the_soft_limit_only_warns():
    result = ask(sources("high"), limits=Limits(1e-9, 60))
    assert (result.confidence, result.timed_out, "soft limit" in result.notes) == (
        "high",
        False,
        True,
    )


def test_a_hung_git_is_killed(shop, project, tmp_path, monkeypatch):
    fake = tmp_path / "bin/git"
    fake.parent.mkdir()
    fake.write_text(f"#!/bin/sh\necho $$ > {tmp_path}/pid\nexec sleep 600\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}:{os.environ['PATH']}")
    result = execute_cascade(["repo"], "auth", project=project, limits=Limits(1, 1))
    assert (result.timed_out, result.all_sources_failed) == (True, True)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_when_all_fail_it_blocks_and_asks_for_a_person():
    """Resilience test R3."""
    result = ask(sources("fails", "fails", "fails"))
    assert (result.all_sources_failed, result.blocking, result.confidence) == (True, True, "none")
    assert ("GR-001" in result.notes, "it is down" in result.notes) == (True, True)


def test_sources_that_differ_conflict_and_the_more_confident_is_used():
    answerers = {
        Source.REPO: Scripted("repo", "medium", jwt=True),
        Source.WEB: Scripted("web", "high", jwt=False),
    }
    [conflict] = ask(answerers).conflicts
    assert (conflict.code, conflict.using.source, conflict.other.source) == (
        "GR-004",
        "web",
        "repo",
    )


RISKY = ImpactScanResult(has_high_risk_files=True)


@pytest.mark.parametrize(
    ("fields", "action"),
    [
        (None, "RUN_GROUNDING"),
        ({"confidence": "none"}, "MANUAL_VERIFY"),
        ({"confidence": "high", "all_sources_failed": True}, "MANUAL_VERIFY"),
        ({"confidence": "low", "timed_out": True}, "MANUAL_VERIFY"),
        ({"confidence": "low", "blocking": True}, "RETRY_GROUNDING"),
        ({"overall_confidence": "high", "blocking": True}, "MANUAL_VERIFY"),
        ({"confidence": "high", "impact": RISKY}, "MANUAL_VERIFY"),
        ({"confidence": "medium"}, None),
    ],
)
def test_each_level_of_enforcement(fields, action):
    result, check = fields and GroundingResult(**fields), GroundingEnforcer().check_transition
    last = check("deliver", "Complete", "FULL", result)
    assert (last.allowed, last.action) == (action is None, action)
    assert check("DEVELOP", "DELIVER", "FULL", result).allowed == (result is not None)
    for advisory in (
        check("DELIVER", "COMPLETE", "SPEED", result),
        check("DISCOVER", "COMPLETE", "FULL", result),
        GroundingEnforcer(advisory=True).check_transition("DELIVER", "COMPLETE", "FULL", result),
    ):
        assert (advisory.allowed, bool(advisory.warning)) == (True, action is not None)


def test_merging_takes_the_lower_confidence_and_either_block():
    high = GroundingResult(confidence="high")
    merged = merge_grounding_and_impact(high, ImpactScanResult(confidence="medium"))
    assert (merged.combined_confidence, merged.blocking) == ("medium", False)
    assert merge_grounding_and_impact(high, RISKY).blocking
