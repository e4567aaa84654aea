"""How often routing and redaction are right, on model-written and model-labelled questions.

The rules were not tuned on these. Keep it so: to improve them, write other examples.
"""

import json
import random
import re
import string
from pathlib import Path

from akh import route_grounding, sanitize_grounding_query

CHARACTERS = {
    "alpha": string.ascii_letters,
    "upper": string.ascii_uppercase,
    "digits": string.digits,
    "hex": string.hexdigits[:16],
    "alnum": string.ascii_letters + string.digits,
    "b64": string.ascii_letters + string.digits + "+/",
}
PLACEHOLDER = re.compile(rf"\{{({'|'.join(CHARACTERS)}):(\d+)\}}")


def cases(name):
    return [*map(json.loads, Path(__file__).with_name(name).read_text("utf-8").splitlines())]


def is_redacted(case, choose):
    """A look-alike must not change. Of a secret, no random part of eight or more may be left."""
    made = []

    def fill(template):
        for edge in ("begin", "end"):
            template = template.replace(f"{{pem-{edge}}}", f"-----{edge.upper()} PRIVATE KEY-----")
        return PLACEHOLDER.sub(make, template)

    def make(match):
        made.append("".join(choose.choices(CHARACTERS[match[1]], k=int(match[2]))))
        return made[-1]

    text = fill(case["text"])
    if case["secret"] is None:
        return sanitize_grounding_query(text) == text
    made.clear()
    secret = fill(case["secret"])
    clean = sanitize_grounding_query(text.replace("<<>>", secret))
    return not any(part in clean for part in [secret, *(each for each in made if len(each) >= 8)])


if __name__ == "__main__":
    choose = random.Random(0)
    results = {
        "routing": [
            route_grounding(case["question"], "mini")[0] == case["source"]
            for case in cases("routing.jsonl")
        ],
        "redaction": [is_redacted(case, choose) for case in cases("secrets.jsonl")],
    }
    for job, right in results.items():
        print(f"{job}: {sum(right)} of {len(right)} right")
