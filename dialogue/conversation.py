"""The turn processor, which the chat, scripts and Python programs share."""

from collections.abc import Iterable
from dataclasses import replace

from dialogue import abstaining
from dialogue.channel import OperatorChannel, OutboundMessage
from dialogue.commands import COMMANDS, Command
from dialogue.english.text import capitalised
from dialogue.intents import CommandIntent, Pleasantry, classify
from dialogue.lookup import Lookup
from dialogue.reading import Reading
from dialogue.response import GroundedResponse, Path, Status
from dialogue.state import ConversationState, Referent, Speaker
from dialogue.telling.pages import MOST_ROWS, answer
from dialogue.understanding.choice import choose
from dialogue.understanding.failure import Unknown, explain
from dialogue.understanding.lexicon import lexicon_for
from dialogue.understanding.mentions import (
    Question,
    find_mentions,
    find_misspellings,
)
from dialogue.understanding.options import options, picked
from dialogue.understanding.references import Context, references
from dialogue.understanding.tokens import DESCRIBING
from kg import Engine, InputError
from kg.text import encodable, one_line, printable

MOST_WORDS = 60
MOST_CHARACTERS = 2_000


class Conversation:
    """Answers turn by turn. Each turn reads the graph as it is then.

    `commands` adds to, or replaces, the slash commands; `limit` bounds an answer's rows.
    """

    def __init__(
        self,
        engine: Engine,
        state: ConversationState | None = None,
        *,
        channel: OperatorChannel | None = None,
        commands: Iterable[Command] = (),
        limit: int = MOST_ROWS,
    ) -> None:
        self.engine = engine
        self.state = state or ConversationState()
        self.channel = channel or OperatorChannel()
        self.commands = {command.name: command for command in (*COMMANDS, *commands)}
        self._limit = limit

    def say(self, text: str) -> OutboundMessage:
        """Takes a turn, and sends the reply through the channel as well as returning it."""
        state = self.state
        response = self._respond(encodable(text))
        if not response.is_grounded:
            stamp = {"grammar": state.grammar, "revision": self.engine.snapshot().revision}
            response = response.model_copy(update=stamp)
        message = OutboundMessage.of(response, state.detail)
        discussed = (state.topic, *state.answered) if state.topic and response.is_grounded else ()
        state.record(Speaker.OPERATOR, text)
        state.record(Speaker.AGENT, response.prose, discussed)
        self.channel.send(message)
        return message

    def ask(self, text: str) -> GroundedResponse:
        return self.say(text).response

    def lookup(self) -> Lookup:
        return lexicon_for(self.engine.snapshot()).lookup

    def tell(self, reading: Reading, path: Path = Path.GROUNDED) -> GroundedResponse:
        """Answers a reading, and makes its subject the topic."""
        state, lookup = self.state, self.lookup()
        page = answer(lookup, reading, state.grammar, self._limit)
        labels = lookup.snapshot.names.labels(page.things)
        state.topic = Referent(reading.subject, lookup.label(reading.subject))
        state.answered = tuple(Referent(term, labels.get(term, "")) for term in page.things)
        state.listed = page.things if len(page.things) > 1 else state.listed
        state.reading = reading
        state.turn_to(page)
        return page.response.model_copy(update={"path": path})

    def _respond(self, text: str) -> GroundedResponse:
        match classify(text):
            case CommandIntent(name, argument):
                return self._run(name, argument)
            case Pleasantry(reply):
                return GroundedResponse.saying(reply)
        words = text.split()
        if not words:
            return abstaining.refusal("That is an empty question.")
        if len(words) > MOST_WORDS or len(text) > MOST_CHARACTERS:
            limits = f"{MOST_WORDS} words and {MOST_CHARACTERS:,} characters"
            return abstaining.refusal(f"That is too long for me: keep within {limits}.")
        suggested, self.state.suggested = self.state.suggested, None
        if suggested and text.lower().strip(" .!") in ("yes", "y", "yes please"):
            return self._answer(suggested)
        offered = self.state.options
        self.state.options = left = picked(text, offered) if offered else []
        if len(left) > 1:
            return abstaining.ambiguous(left, len(left))
        if left:
            return self.tell(left.pop().reading, Path.DISCOURSE)
        return self._answer(text)

    def _run(self, name: str, argument: str) -> GroundedResponse:
        if name not in self.commands:
            return abstaining.refusal(
                f"There is no /{one_line(name)}. /help lists the commands.", [f"/{name}"]
            )
        try:
            result = self.commands[name].run(self, argument)
        except InputError as error:
            message = str(error) if error.file else capitalised(str(error)).rstrip(".") + "."
            return abstaining.refusal(printable(message), argument.split())
        return GroundedResponse.saying(result) if isinstance(result, str) else result

    def _answer(self, text: str) -> GroundedResponse:
        """The grounded path, then discourse, then synthesis."""
        lexicon = lexicon_for(self.engine.snapshot())
        lookup = lexicon.lookup
        if not lookup.schema.properties:
            return GroundedResponse.saying("The graph is empty. Load a file first.", Status.UNKNOWN)
        question = Question(text, lexicon)
        find_mentions(question)
        path, readings = self._read(question)
        if not readings and find_misspellings(question):
            path, readings = self._read(question)
        if len(readings) != 1:
            return self._abstain(question, path, readings)
        response = self.tell(readings[0], path)
        named = self.state.answered if readings[0].predicate else [self.state.topic]
        if "who" in question.words() and len(named) == 1 and named[0]:
            self.state.person = named[0].term
        return response

    def _abstain(self, question: Question, path: Path, readings: list[Reading]) -> GroundedResponse:
        """When a question was about something else, "it" must not next mean what came before."""
        state, lookup = self.state, question.lexicon.lookup
        if readings:
            if path is Path.GROUNDED:
                state.drop_topic()
            state.options = options(lookup, readings)
            return abstaining.ambiguous(state.options, len(readings))
        failure = explain(question)
        if not isinstance(failure, Unknown):
            return abstaining.synthesis(lookup, failure, state.grammar)
        state.drop_topic()
        if len(failure.suggestions) == 1:
            state.suggested = question.text.replace(failure.name, failure.suggestions[0])
        return abstaining.unknown(failure)

    def _read(self, question: Question) -> tuple[Path, list[Reading]]:
        path, readings, state = Path.GROUNDED, choose(question), self.state
        # With a topic, "and the population?" asks for a value, not for what a population is.
        properties = question.lexicon.lookup.schema.properties
        is_elliptical = not DESCRIBING.intersection(question.words()) and any(
            reading.predicate is None and reading.subject in properties for reading in readings
        )
        if not readings or is_elliptical:
            answered = [referent.term for referent in state.answered]
            context = Context(state.reading, answered, state.listed, state.person)
            if again := choose(replace(question, things=references(question, context))):
                path, readings = Path.DISCOURSE, again
        last, is_echo = state.reading, question.words(0, 2) == ["what", "about"]
        if is_echo and last and last.predicate and readings and not readings[0].predicate:
            return Path.DISCOURSE, [
                replace(last, subject=each.subject, spellings=each.spellings, remarks=each.remarks)
                for each in readings
            ]
        return path, readings
