"""Questions about an indexed repository, put to the ordinary question engine."""

import pytest

from akh import index_repository
from dialogue import Conversation, ResponseDetail

CODE = {
    "kg/__init__.py": "",
    "kg/store/__init__.py": "from .rows import fetch",
    "kg/store/rows.py": "def fetch(): pass\nclass Table:\n    def vacuum(self): pass",
    "kg/store/words.py": "from . import rows\ndef commit(): rows.fetch()\nMOST_FILES = 1",
    "app/main.py": "from kg.store import fetch\n\ndef run(thing):\n    fetch()\n    thing.vacuum()",
    "app/other.py": "import kg.store.rows\nfrom json import loads as fetch\ndef files(): pass",
    "app/web.py": "from requests import fetch\ndef get(): fetch()",
}


@pytest.fixture
def ask(repo, project):
    repo.commit(CODE, "Add the store")
    repo.commit({"kg/store/rows.py": CODE["kg/store/rows.py"] + "\n"}, "End the line")
    repo.commit({"app/web.py": CODE["app/web.py"] + "\n"})
    index_repository(project)
    return Conversation(project.engine).ask


def cells(response):
    return {cell for row in response.rows for cell in row}


def test_a_conversation_cites_file_line_and_commit(ask, repo):
    head, earlier = (repo.git("rev-parse", name)[:7] for name in ("HEAD", "HEAD~"))
    assert f"shop at {head}, kg/store/rows.py:1" in ask("where is fetch defined?").render()
    assert cells(ask("who calls it?")) == {"run", "commit"}
    assert cells(ask("which commit last changed it?")) == {earlier}
    assert cells(ask("which files have the most importers?")) == {"kg/store/rows.py"}
    assert cells(ask("which commit last changed it?")) == {earlier}
    assert cells(ask("what is its message?")) == {"End the line"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("what imports kg/store?", {"app/main.py", "app/other.py"}),
        ("what imports kg.store.words?", set()),
        ("what depends on rows.py?", {"kg/store/__init__.py", "kg/store/words.py", "app/other.py"}),
        ("what does app/main.py import?", {"kg/store/__init__.py"}),
        ("which files import requests?", {"app/web.py"}),
        ("where is fetch called?", {"run", "commit"}),
        ("who calls run?", set()),
        ("what does app/main.py define?", {"run"}),
        ("where is commit defined?", {"kg/store/words.py"}),
        ("where is Table declared?", {"kg/store/rows.py"}),
        ("which directory has the most files?", {"app", "kg/store"}),
        ("how many files import kg/store/rows.py?", {"3"}),
    ],
)
def test_questions(ask, question, expected):
    response = ask(question)
    assert (cells(response), response.status) == (expected, "answered" if expected else "empty")


def test_a_call_matched_by_name_alone_says_so(ask):
    sure, guessed = ask("who calls fetch?"), ask("who calls vacuum?")
    assert (sure.confidence, guessed.confidence) == (0.9, 0.6)
    said = ["by name alone" in each.render(ResponseDetail.NORMAL) for each in (sure, guessed)]
    assert said == [False, True]


def test_a_topic_with_no_callers_borrows_none(ask):
    ask("where is Table defined?")
    assert ask("who calls it?").status == "empty"


def test_java_classes_among_many_imports_of_libraries(repo, project):
    libraries = "".join(f"import java.util.Kind{n};\n" for n in range(9))
    users = {
        f"b/{name}.java": f"import a.Tap;\n{libraries}class {name} {{}}" for name in ("Pot", "Jug")
    }
    repo.commit({"a/Tap.java": "package a;\npublic class Tap {}", **users})
    index_repository(project)
    ask = Conversation(project.engine).ask
    assert cells(ask("which files have the most importers?")) == {"a/Tap.java"}
    assert cells(ask("what imports Tap?")) == set(users)
    assert cells(ask("where is Tap defined?")) == {"a/Tap.java"}
