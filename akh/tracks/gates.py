"""Moving a track through its gates, and confirming that it went through them."""

from dataclasses import replace

from akh.claims.model import Document
from akh.files import write_text
from akh.grounding.enforcer import Action, GroundingEnforcer, Level
from akh.grounding.result import GroundingResult, now
from akh.grounding.run import UNLIMITED
from akh.grounding.sanitiser import sanitize_grounding_query
from akh.grounding.tiers import Mode, Phase, Transition
from akh.impact.stated import impact_markdown
from akh.project import Project
from akh.sources import SourceError
from akh.sources.git import Git
from akh.sources.history.commits import log
from akh.tracks.decision import Decision
from akh.tracks.grounding import ground_transition
from akh.tracks.records import record
from akh.tracks.track import Outcome, State, Step, Track, design_hash, result_name
from kg import InputError

_IMPACT = "grounding/impact-scan.md"


class Gates:
    """The gates of one track."""

    def __init__(self, project: Project, id: str) -> None:
        self.track = Track(project, id)
        self._project = project
        self._git = Git(project.root)
        self._enforcer = GroundingEnforcer(advisory=project.settings.gates.advisory)
        self._warnings: list[str] = []
        self.mode = self._mode()

    @classmethod
    def create(cls, project: Project, id: str, mode: str = Mode.FULL) -> "Gates":
        track = Track.create(project, id, mode)
        record(track, track.state)
        return cls(project, id)

    def level(self, transition: Transition) -> Level:
        return self._enforcer.get_enforcement_level(*transition, self.mode)

    def ground(self) -> Decision:
        """Grounds the next transition, and says what `advance` would. The track stays put."""
        transition = Transition.after(self.track.state.phase)
        decision = self._decide(transition, self._ground(self.track.design(), transition))
        self._keep(decision, self.track.state)
        return decision

    def advance(
        self,
        to: str | None = None,
        *,
        ground: bool = True,
        override: str | None = None,
        reason: str | None = None,
    ) -> Decision:
        """Moves one phase on, if the gate allows it, or back to any earlier phase."""
        state, override, reason = self.track.state, _reason(override), _reason(reason)
        transition = Transition.after(state.phase)
        target = Phase(to) if to is not None else transition.end
        if target.rank < state.phase.rank:
            return self._go_back(target, reason or override)
        if target is not transition.end:
            raise InputError(
                f"{self.track.id} is at {state.phase}, and moves one phase at a time;"
                f" the next is {transition.end}"
            )
        design = self.track.design()
        recorded, why_not = (None, "") if ground else self.current(transition, design)
        result = self._ground(design, transition, recorded) if ground or recorded else None
        decision = self._decide(transition, result, why_not)
        outcome, lifted = Outcome.PASSED if result else Outcome.SKIPPED, None
        if not decision.allowed and override and decision.action is not Action.RUN_GROUNDING:
            outcome, reason, lifted = (
                Outcome.OVERRIDDEN,
                override,
                f"{decision.action}: {decision.reason}",
            )
        elif not decision.allowed:
            self._keep(decision, state)
            return decision
        elif not result:
            reason = reason or override or f"grounding was not run, and {why_not}"
        step = self._step(transition, outcome, reason).model_copy(
            update={
                "lifted": lifted,
                "design_hash": design_hash(design),
                "commit": result.commit if result else self._git.head,
            }
        )
        decision = replace(
            decision, allowed=True, action=None, reason=None, phase=target, steps=(step,)
        )
        self._keep(decision, state.model_copy(update={"phase": target, "log": (*state.log, step)}))
        return decision

    def confirm(self, phase: str = Phase.COMPLETE) -> Decision:
        """Whether the track has reached the phase, by a pass that still holds. Writes nothing."""
        state, wanted, design = self.track.state, Phase(phase), self.track.design()
        passed = Transition.into(state.phase) if state.phase.rank else Transition.after(state.phase)
        steps = tuple(
            s
            for s in state.log
            if not s.void and s.outcome in (Outcome.SKIPPED, Outcome.OVERRIDDEN)
        )
        base = Decision(
            self.track.id,
            state.phase,
            self.mode,
            passed,
            self.level(passed),
            steps=steps,
            warnings=tuple(self._warnings),
        )
        if state.phase.rank < wanted.rank:
            ahead = Transition.after(state.phase)
            short = replace(base, transition=ahead, level=self.level(ahead))
            return short.blocked(
                Action.RUN_GROUNDING, f"it is at {state.phase}, and has not reached {wanted}"
            )
        if state.phase is Phase.DISCOVER:
            return base
        step = next(
            (
                s
                for s in reversed(state.log)
                if s.end is state.phase and not s.void and s.outcome is not Outcome.WENT_BACK
            ),
            None,
        )
        if step is None:
            return base.blocked(Action.RUN_GROUNDING, f"no pass into {state.phase} is on record")
        return self._recompute(base, step, design)

    def _recompute(self, base: Decision, step: Step, design: Document) -> Decision:
        is_same_design = step.design_hash == design_hash(design)
        recorded, why_not = self.current(base.transition, design)
        # An edited design is grounded again by grounding the transition that comes next.
        recorded = recorded or self.current(Transition.after(base.phase), design)[0]
        if not recorded and not is_same_design:
            return base.blocked(Action.RUN_GROUNDING, "the design has changed since its pass")
        result = None
        if recorded:
            commit = recorded.commit if base.phase is Phase.COMPLETE else None
            if base.level is Level.MANDATORY and (trouble := self._unreachable(commit)):
                return base.blocked(Action.RUN_GROUNDING, trouble)
            commit = self._git.commit(commit) if commit and self._git.exists else None
            result = ground_transition(
                self._project,
                design,
                base.transition,
                self.mode,
                commit,
                recorded=recorded,
                limits=UNLIMITED,
            )
        decision = replace(self._decide(base.transition, result, why_not), steps=base.steps)
        is_lifted = step.outcome is Outcome.OVERRIDDEN and step.reason and is_same_design and result
        return replace(decision, allowed=True, action=None, reason=None) if is_lifted else decision

    def _unreachable(self, commit: str | None) -> str | None:
        git = self._git
        if not git.head:
            return None
        if not commit:
            return "its result names no commit"
        if not git.commit(commit):
            fetch = "git fetch --unshallow" if git.is_shallow else f"git fetch origin {commit}"
            return (
                f"its pass was at commit {commit[:12]}, which this clone lacks. {fetch} gets it,"
                " unless a rebase or a squash has dropped it"
            )
        return None

    def _ground(
        self, design: Document, transition: Transition, recorded: GroundingResult | None = None
    ) -> GroundingResult:
        try:
            commit = self._git.head if transition.end is Phase.COMPLETE else None
        except SourceError:  # the sources will fail for the same cause, and say so
            commit = None
        return ground_transition(
            self._project, design, transition, self.mode, commit, recorded=recorded
        )

    def current(
        self, transition: Transition, design: Document
    ) -> tuple[GroundingResult | None, str]:
        """The result on file, if it is of today's design; or else why there is none."""
        try:
            result = self.track.result(transition)
        except InputError as error:
            return None, f"its result cannot be read ({error})"
        if result is None:
            return None, f"there is no result for {transition}"
        if not result.design_hash or result.phase_transition != str(transition):
            return None, f"{result_name(transition)} is not a result of grounding this design"
        if result.design_hash != design_hash(design):
            return None, "the design has changed since it was grounded"
        return result, ""

    def _decide(
        self, transition: Transition, result: GroundingResult | None, why_not: str = ""
    ) -> Decision:
        allowed, action, warning, reason = self._enforcer.check_transition(
            *transition, self.mode, result
        )
        return Decision(
            self.track.id,
            self.track.state.phase,
            self.mode,
            transition,
            self.level(transition),
            allowed,
            action,
            why_not if action is Action.RUN_GROUNDING else reason,
            (*self._warnings, *filter(None, [warning])),
            result and result.model_copy(update={"blocking": not allowed}),
        )

    def _go_back(self, target: Phase, reason: str | None) -> Decision:
        state = self.track.state
        back = Transition(state.phase, target)
        step = self._step(back, Outcome.WENT_BACK, reason)
        steps = (
            each.model_copy(update={"void": True})
            if each.end.rank > target.rank and each.outcome is not Outcome.WENT_BACK
            else each
            for each in state.log
        )
        decision = Decision(self.track.id, target, self.mode, back, Level.ADVISORY, steps=(step,))
        self._keep(decision, state.model_copy(update={"phase": target, "log": (*steps, step)}))
        if not self._project.dry_run:
            for phase in list(Phase)[target.rank + 1 :]:
                self.track.file(result_name(Transition.into(phase))).unlink(missing_ok=True)
            self.track.file(_IMPACT).unlink(missing_ok=True)
        return decision

    def _step(self, transition: Transition, outcome: Outcome, reason: str | None) -> Step:
        start, end = transition
        return Step(
            start=start,
            end=end,
            outcome=outcome,
            actor=self._project.engine.actor,
            time=now(),
            reason=reason,
        )

    def _keep(self, decision: Decision, state: State) -> None:
        """track.json is last, so a track has not moved unless its evidence is stored."""
        if self._project.dry_run:
            return
        track, result = self.track, decision.result
        if result:
            write_text(track.file(result_name(decision.transition)), result.to_json() + "\n")
        if result and result.impact:
            write_text(track.file(_IMPACT), impact_markdown(result.impact))
        record(track, state, decision)
        if state != track.state:
            track.save(state)

    def _mode(self) -> Mode:
        """SPEED lifts every gate, so track.json's word for it is not enough."""
        if self.track.state.mode is Mode.FULL:
            return Mode.FULL
        if not self._project.settings.gates.allow_speed:
            self._warnings.append("⚠ akh.toml forbids SPEED mode, so the FULL gates apply.")
        elif self._was_full():
            self._warnings.append("⚠ The track was made in FULL mode, so the FULL gates apply.")
        return Mode.FULL if self._warnings else Mode.SPEED

    def _was_full(self) -> bool:
        """By the track.json that was first committed."""
        path = self.track.shown("track.json")
        try:
            added = (
                log(self._git, "--no-renames", "--diff-filter=A", "-1", "--", path)
                if self._git.head
                else []
            )
            first = next(self._git.blobs([f"{added[0].hash}:{path}"])) if added else None
            return State.model_validate_json(first).mode is Mode.FULL if first else False
        except (SourceError, ValueError):
            return False


def _reason(text: str | None) -> str | None:
    if text is not None and not text.strip():
        raise InputError("a reason cannot be empty")
    return text and sanitize_grounding_query(text.encode(errors="replace").decode().strip())
