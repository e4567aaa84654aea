import pytest

from dialogue import Conversation

WORLD = """
:capital a owl:FunctionalProperty .
:texas a :State ; rdfs:label "Texas" ; :capital :austin ; :population 29000000 ; :founded 1845 .
:ohio a :State ; rdfs:label "Ohio" ; :capital :columbus ; :population 11800000 .
:ohio :isPartOf :midwest .
:maine a :State ; rdfs:label "Maine" ; :population 1360000 .
:nys a :State ; rdfs:label "New York" ; :capital :albany ; :population 19500000 .
:nyc a :City ; rdfs:label "New York" ; skos:altLabel "Nueva York"@es ; :population 8300000 .
:austin a :City ; rdfs:label "Austin" ; :mayor :ada ; :nickname "Bat City" ; :zip "73301" .
:columbus a :City ; rdfs:label "Columbus" . :albany a :City ; rdfs:label "Albany" .
:ada a :Person ; rdfs:label "Ada Quill" ; :age 52 ; :manages :api .
:api a :Service ; :dependsOn :auth ; :ownedBy :core ; :replicas 3 .
:web a :Service ; :dependsOn :api ; :haltedBecause "a disk fault" .
:auth a :Service ; :hasPart :vault . :core a :Team .
:ada :birthDate "1974-02-01"^^xsd:date ; :birthPlace :columbus .
:Mill :locatedIn :columbus ; :marriedTo :Lem ; :namedAfter :Tarkov . :salt :causes :rust .
:Solaris :directed_by :Tarkov ; :writer :Lem .
"""


@pytest.fixture
def chat(engine):
    return Conversation(engine)


@pytest.fixture
def world(load, chat):
    """A conversation on a small graph of several domains."""
    load("world.ttl", WORLD)
    return chat
