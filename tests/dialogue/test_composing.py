"""Composed questions. Each rule's examples are grouped by their answer: rows joined by `;`."""

import pyoxigraph
import pytest

STAFF = [
    # name, team, salary, age, hired, is remote, job
    ("Ann", "Core", 90, 52, "2015-03-01", "false", "engineer"),
    ("Bob", "Core", 60, 31, "2020-07-15", "true", "engineer"),
    ("Cy", "Core", 45, 24, "2023-01-09", "false", "tester"),
    ("Dee", "Web", 70, 45, "2018-11-30", "true", "designer"),
    ("Eve", "Web", 55, 28, "2020-02-02", "false", "engineer"),
    ("Fay", "Data", 100, 39, "2021-05-20", "false", "analyst"),
]
FIRM = """
:Core a :Team ; :office :Oslo . :Web a :Team ; :office :Lima . :Data a :Team ; :office :Oslo .
:Idle a :Team ; :office :Lima .
:Oslo a :Office ; :country "Norway" ; :floorArea "900" .
:Lima a :Office ; :country "Peru" ; :floorArea "1200" .
:Bob :reportsTo :Ann . :Cy :reportsTo :Bob . :Eve :reportsTo :Dee .
:Atlas a :Project ; :budget 500 ; :status "active" .
:Beacon a :Project ; :budget 200 ; :status "active" .
:Comet a :Project ; :budget 50 ; :status "paused" .
:a1 a :Assignment ; :employee :Ann ; :project :Atlas ; :hours 10 .
:a2 a :Assignment ; :employee :Ann ; :project :Beacon ; :hours 20 .
:a3 a :Assignment ; :employee :Bob ; :project :Atlas ; :hours 30 .
:a4 a :Assignment ; :employee :Dee ; :project :Atlas ; :hours 5 .
""" + "".join(
    f":{name} a :Employee ; :team :{team} ; :salary {pay} ; :age {age} ; :isRemote {remote} ;"
    f' :hireDate "{hired}"^^xsd:date ; :jobTitle "{job}" .\n'
    for name, team, pay, age, hired, remote, job in STAFF
)
FILMS = """s|p|o
Dawn|directed_by|Kim
Dusk|directed_by|Kim
Noon|directed_by|Lee
Dawn|written_by|Mo
Dawn|written_by|Ng
Noon|written_by|Mo
Dusk|written_by|Oz
"""

RULES = {
    "several properties": {
        "52,90": ["the age and salary of Ann", "Ann's age and salary"],
        "Dee,45;Eve,28": [
            "names and ages of employees in Web",
            "show Web employees and their ages",
        ],
        "Ann,52;Bob,31": ["the ages of Ann and Bob"],
    },
    "paths": {
        "Peru": ["the country of the office of Dee's team", "which country is Dee's team in"],
        "Ann;Bob;Dee": ["employees on Atlas", "who is assigned to Atlas?"],
        "Norway;Peru": ["the countries of the employees on Atlas"],
        "Ann": ["who is the manager of Cy's manager"],
    },
    "and, or, not": {
        "Ann": ["employees on both Atlas and Beacon", "engineers older than 40"],
        "Cy;Dee": ["employees who are testers or designers", "tester or designer employees"],
        "Cy;Fay": ["employees younger than 25 or with a salary over 95"],
        "Cy;Eve;Fay": [
            *("employees without a project", "which employees have no assignments"),
            "employees who have never had a project",
        ],
        "Bob;Dee": ["employees on Atlas but not on Beacon", "remote employees"],
        "Bob;Cy": ["employees in Core except Ann"],
        "Idle": ["teams with no employees"],
        "analyst;designer": ["job titles that no employee in Core has"],
    },
    "yes or no": {
        "yes": [
            "is Ann in Core?",
            "does Bob report to Ann",
            "is Bob remote",
            "is Ann older than Bob",
        ],
        "no": [
            "is Ann in Web?",
            "does Ann report to Bob",
            "does Fay have a project",
            "is Cy a manager?",
        ],
        "designer": ["is Dee a tester or a designer?"],
    },
    "comparisons": {
        "Ann;Fay": [
            *("employees with a salary above 70", "employees who earn at least 90"),
            *(
                "employees whose salary is above the average",
                "employees with an above average salary",
            ),
            *("employees with a higher salary than Dee", "employees with a salary of 90 or more"),
        ],
        "Bob;Fay": ["employees with an age between 30 and 40"],
        "Bob;Eve": ["employees hired in 2020"],
        "Cy;Fay": ["employees hired after 2020", "who was hired since 2021-05-20"],
        "Ann": ["employees older than Dee", "employees hired before March 2018"],
        "Lima": ["offices with a floor area over 1,000"],
        "Beacon": ['projects whose name starts with "B"', "projects whose name contains 'eac'"],
    },
    "totals": {
        "6": ["how many employees are there?", "count the employees", "employee count"],
        "4": ["how many different job titles are there", "number of teams"],
        "0": ["how many employees are older than 60"],
        "195": ["the total salary of employees in Core"],
        "70,45,100": ["average, minimum and maximum salary"],
        "70,36.5": ["the average salary and age of all employees"],
    },
    "for each": {
        "Core,3;Data,1;Web,2": [
            *("how many employees does each team have", "number of employees per team"),
            *("for each team, count the employees", "employee count by team"),
        ],
        "active,700;paused,50": ["total budget by status", "the total budget for each status"],
        "Core;Web": ["teams with more than one employee", "teams with at least 2 employees"],
        "Data;Idle": ["teams with fewer than 2 employees"],
        "Data": ["teams whose average salary is over 80"],
    },
    "superlatives": {
        "Ann": ["the oldest employee", "which employee has the most projects"],
        "Cy": ["which employee is the youngest?", "the employee with the lowest salary"],
        "Core": ["the team with the most employees", "the team of the oldest employee"],
        "Dee": ["the oldest employee in Web"],
        "engineer": ["the most common job title"],
        "Lima": ["the largest office"],
        "Fay;Ann": ["top 2 employees by salary", "the 2 employees with the highest salary"],
    },
    "sorting": {
        "Comet;Beacon;Atlas": [
            "projects sorted by budget",
            "list projects in ascending order of budget",
        ],
        "Atlas;Beacon;Comet": ["sort the projects by budget, highest first"],
    },
    "the same": {
        "Bob;Cy": ["employees in the same team as Ann"],
        "Dee;Eve;Fay": ["employees who are not in the same team as Ann"],
    },
}
FOLLOW_UPS = [
    (["employees in Core", "which of those are engineers?"], "Ann;Bob"),
    (["employees in Core", "how many are there?"], "3"),
    (["employees in Core", "how many are there?", "which of them are remote"], "Bob"),
    (["employees in Core", "what about Web?"], "Dee;Eve"),
    (["how many employees are in Core", "and Web?"], "2"),
    (["employees in Web", "also show their ages"], "Dee,45;Eve,28"),
    (["employees in Web", "what are their salaries?"], "55;70"),
    (["employees in Core", "sort them by age"], "Cy;Bob;Ann"),
    (["employees in Core", "sort them by age", "the salary of the second one"], "60"),
    (["employees in Core", "which one is the oldest?"], "Ann"),
    (["salaries of employees in Web", "what is the average?"], "62.5"),
    (["the oldest employee", "what is her salary?"], "90"),
    (["who reports to Ann, directly or indirectly", "which of those are testers"], "Cy"),
    (["is Ann a tester", "what is the average age"], "36.5"),
]


@pytest.fixture
def firm(load, chat):
    load("firm.ttl", FIRM)
    return chat


def rows_of(text):
    return [row.split(",") for row in text.split(";")]


def examples(rule):
    return [(question, rows) for rows, questions in RULES[rule].items() for question in questions]


@pytest.mark.parametrize("rule", RULES)
def test_a_rules_examples(firm, rule):
    for question, rows in examples(rule):
        firm.state.clear()
        response = firm.ask(question)
        assert (question, response.rows) == (question, rows_of(rows))
        assert response.triples or rows in ("no", "0")


def test_the_sparql_gives_as_many_rows(firm, engine):
    store = pyoxigraph.Store()
    lines = "".join(" ".join(fact) + " .\n" for fact, _ in engine.snapshot().scan((None,) * 3))
    store.load(lines, pyoxigraph.RdfFormat.N_TRIPLES)
    for question, rows in (each for rule in RULES for each in examples(rule)):
        firm.state.clear()
        found = list(store.query(firm.ask(question).sparql))
        assert (question, len(found)) == (question, len(rows_of(rows)))


@pytest.mark.parametrize(("turns", "rows"), FOLLOW_UPS)
def test_a_follow_up_edits_the_last_question(firm, turns, rows):
    *_, response = map(firm.ask, turns)
    assert response.rows == rows_of(rows)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("who wrote the films directed by Kim", "Mo;Ng;Oz"),
        ("films that share a director with Dawn", "Dusk"),
        ("who directed films written by the writer of Noon", "Kim"),
        ("who co-wrote films with Mo", "Ng"),
        ("Dawn was directed by whom?", "Kim"),
        ("who wrote the same film as Ng", "Mo"),
    ],
)
def test_a_list_of_triples_needs_no_classes(load, chat, question, rows):
    load("list.txt", FILMS)
    assert chat.ask(question).rows == rows_of(rows)


def test_a_noun_that_names_no_class_is_remarked_on(load, chat):
    load("list.txt", FILMS)
    assert "“films” narrows nothing" in chat.ask("how many films did Kim direct").prose


def test_a_description_is_not_taken_for_a_title(load, chat):
    load("films.txt", FILMS + "The Silent|directed_by|Kim\nSilent|directed_by|Lee\n")
    assert not chat.ask("films directed by Kim except the silent ones").status.succeeded
    assert chat.ask("films directed by Kim except The Silent").rows == [["Dawn"], ["Dusk"]]


@pytest.mark.parametrize("question", ["the median size of pumps", "the second heaviest pump"])
def test_a_refused_form_is_not_taken_for_a_name(load, chat, question):
    load("pumps.csv", "name,size,weight\nMedia,2,5\nNova,3,7\nOrb,4,6\n")
    assert not chat.ask(question).status.succeeded
    assert not chat.state.options


def test_rows_go_by_the_name_of_their_key(load, chat):
    load("export.csv", "Order Number,Status,Amount\nS-1,Delivered,5\nS-2,Lost,7\nS-3,Lost,1\n")
    assert chat.ask("how many orders were delivered?").rows == [["1"]]
    assert chat.ask("lost orders with an amount over 2").rows == [["S-2"]]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("how many former employees are there", "former"),
        ("the median of the salaries of employees", "median"),
        ("the second oldest employee", "second"),
        ("employees who quit Core", "quit"),
        ("employees in Core during the merger", "merger"),
        ("teams with more than 2 employees, excluding the haunted ones", "haunted"),
        ("sort them by age", "them"),
    ],
)
def test_a_word_that_cannot_be_placed_stops_the_answer(firm, question, word):
    response = firm.ask(question)
    assert (response.status, response.rows) == ("not_understood", [])
    assert word in response.unread


@pytest.mark.parametrize(
    "question",
    [
        *("employees older than", "employees in the same team", "employees who are not"),
        *("how many employees were hired each year", "the average job title"),
    ],
)
def test_an_operator_that_cannot_be_applied_stops_the_answer(firm, question):
    assert not firm.ask(question).status.succeeded


@pytest.mark.parametrize(
    "question",
    [
        *("employees with a salary over 500", "which employees report to Cy"),
        *("employees who report to Bob except Cy", "remote testers"),
    ],
)
def test_nothing_recorded_is_no_reason_for_another_reading(firm, question):
    response = firm.ask(question)
    assert (response.status, response.rows) == ("empty", [])


def test_a_verb_that_the_graph_lacks_is_remarked_on(firm):
    response = firm.ask("which employees work in Web")
    assert response.rows == [["Dee"], ["Eve"]]
    assert "does not say “work”" in response.prose


def test_close_readings_are_a_choice(load, chat):
    load(
        "trips.csv", "trip,start_date,end_date\nA,2020-01-01,2021-02-01\nB,2021-03-01,2022-01-01\n"
    )
    asked = chat.ask("trips in 2021")
    assert (asked.status, len(asked.choices)) == ("ambiguous", 2)
    assert chat.ask("start").rows == [["B"]]


def test_a_follow_up_does_not_skip_an_open_choice(load, chat):
    load("ships.csv", "name,start year,end year,crew\nAda,1990,2000,5\nBo,2000,2010,9\n")
    chat.ask("how many ships have a crew over 1")
    assert chat.ask("which of those have the year 2000?").status == "ambiguous"
    assert not chat.ask("what is their total crew?").status.succeeded


def test_an_unknown_name_in_a_long_question(firm):
    response = firm.ask("how many employees in Narnia are older than 30?")
    assert (response.status, response.prose) == ("unknown", "I know nothing called “Narnia”.")


def test_how_sure_are_you(firm):
    firm.ask("how many employees are in Core")
    assert "high (1.00)" in firm.ask("how sure are you?").prose


def test_a_small_limit_cuts_the_rows_and_not_the_prose(firm, engine):
    response = type(firm)(engine, limit=1).ask("employees older than 30")
    assert (response.rows, response.truncated) == ([["Ann"]], True)
    assert "Ann, Bob, Dee and Fay" in response.prose


def test_a_runaway_join_is_refused(load, chat):
    things = [f":n{n}" for n in range(120)]
    load("a.ttl", "".join(f"{each} a :Node ; :feeds {', '.join(things)} .\n" for each in things))
    response = chat.ask("how many nodes feed nodes that feed nodes that feed nodes that feed nodes")
    assert (response.status, "too long" in response.prose) == ("not_understood", True)
