"""Answers for scripts: the JSON form, and batches."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dialogue import Conversation, OutboundMessage, ResponseDetail
from dialogue.abstaining import refusal
from kg import InputError

Json = dict[str, Any]


def answer_json(
    question: str | None, message: OutboundMessage, rendered: bool, identifier: object = None
) -> str:
    """One line, in ASCII. Sources have fields of their own, so `text` is bare unless `rendered`."""
    response = message.response
    return json.dumps(
        {
            "id": identifier,
            "question": question,
            "status": response.status,
            "content": message.content.kind,
            "path": response.path,
            "text": message.text if rendered else response.prose,
            **response.model_dump(include={"interpretation", "sparql", "columns", "rows"}),
            **response.model_dump(include={"truncated", "confidence", "conflicts", "gaps"}),
            **response.model_dump(include={"choices", "suggestions", "unread"}),
            "row_facts": response.row_facts,
            "revision": response.revision,
            "fact_count": response.fact_count,
            "facts": [triple.model_dump() for triple in response.triples],
        }
    )


@dataclass
class Batch:
    """Gives one answer for each line. A bad line gets one too, and goes to `on_error`."""

    new_conversation: Callable[[], Conversation]
    rendered: bool
    on_error: Callable[[InputError], None]

    def answers(self, lines: Iterable[str], name: str) -> Iterator[str]:
        conversations: dict[str, Conversation] = {}
        for number, line in enumerate(lines, 1):
            try:
                item = _parse(line.strip(), name, number)
            except InputError as error:
                self.on_error(error)
                response = refusal(str(error))
                yield answer_json(
                    line.strip(), OutboundMessage.of(response, ResponseDetail.NORMAL), False
                )
                continue
            conversation = self.new_conversation()
            if item.get("dialogue") is not None:
                conversation = conversations.setdefault(json.dumps(item["dialogue"]), conversation)
            message = conversation.say(item["question"])
            rendered = self.rendered or conversation.state.detail is not ResponseDetail.NORMAL
            yield answer_json(item["question"], message, rendered, item.get("id"))


def _parse(line: str, name: str, number: int) -> Json:
    if not line.startswith("{"):
        return {"question": line}
    try:
        item: Json = {
            key.strip().lower(): value
            for key, value in json.loads(line, parse_constant=str).items()
        }
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"this is not JSON: {getattr(error, 'msg', error)}", name, number
        ) from error
    if not isinstance(item.get("question"), str):
        raise InputError('the object needs a "question" that is a string', name, number)
    return item
