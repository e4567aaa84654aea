"""Questions in English, and answers that cite their facts."""

from dialogue.channel import Grounded, OperatorChannel, OutboundMessage, Text
from dialogue.commands import Command
from dialogue.conversation import Conversation
from dialogue.ground import ground_query
from dialogue.response import (
    Citation,
    Conflict,
    Gap,
    Grammar,
    GroundedResponse,
    GroundedTriple,
    ResponseDetail,
    Status,
)
from dialogue.state import ConversationState, ConversationTurn, Speaker

__all__ = [
    "Citation", "Command", "Conflict", "Conversation", "ConversationState", "ConversationTurn",
    "Gap", "Grammar", "Grounded", "GroundedResponse", "GroundedTriple", "OperatorChannel",
    "OutboundMessage", "ResponseDetail", "Speaker", "Status", "Text", "ground_query",
]  # fmt: skip
