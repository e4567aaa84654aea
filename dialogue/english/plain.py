"""Words that add nothing to a question, and words that name the same column."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They hold a question together. Some decide what the next noun attaches to.
GLUE = _words(
    """a an the of for in on at by with as to from into within across among amongst through via
    about 's that which who whom whose what where when there here is are was were be been being am
    do does did has have had having can could would may and or but both either also too
    well along together plus all any some it its they them their he she him her his this these
    those we our you your i me my please just still currently now then so ok okay yet ever
    already respectively respective corresponding different distinct unique various whether if
    than while up out overall altogether during such whats
    finally lastly"""
)
# The same, where the graph has no other use for them.
SLIGHT = _words(
    """direct directly other under over specific specifically particular entire whole full complete
    actual exact available existing respective individual certain
    else anyone anybody someone inclusive possible possibly actually presently able part one
    grouped side"""
)
# A noun that only says what sort of value the noun before it has: "enrolment size".
CLASSIFIERS = _words("size year date count amount number code type level value name figure score")
REQUESTS = _words(
    """show list find give return tell display get compute calculate report provide name
    identify retrieve fetch print select see know want need like look search output include
    present determine state indicate take add keep check"""
)
# Nouns for whatever is recorded.
FILLERS = _words(
    "record entry information info data detail result table database list row value graph system"
)
# The same, before "of": "what kind of", "the name of".
BEFORE_OF = _words("kind type sort group set name combination")
# Nouns for any thing at all.
STAND_INS = _words("thing one item entry record everything anything something entity member")
PERSONS = _words("person people someone somebody anyone anybody everyone individual")
# Verbs that say no more than that two things go together.
EMPTY_VERBS = _words(
    """affiliate appear associate attach base become belong call classify come comprise concern
    connect consist contain correspond describe exist fall feature find get go happen hold identify
    include involve know label lie link list locate mark match mention name note occur possess
    record refer relate represent situate specify stand take title use utilize"""
)
# These may say more, so an answer that takes one for the graph's only link says so. Verbs such as
# "quit" and "reject" are never taken for it.
LINKING_VERBS = EMPTY_VERBS | _words(
    """accommodate achieve affect apply assign attend bring build buy carry cause conduct
    contribute cover create cross deliver employ engage enrol enroll experience file flow fly
    gain give grow handle host incur issue join keep last launch live maintain make manufacture need
    obtain occupy offer operate organise organize originate own participate pass pay perform place
    play post present process produce provide publish purchase put reach receive register release
    require reside run score sell send serve set share show sit speak spend stay store study submit
    suffer supply support teach train travel undergo visit work write"""
)
# Part of a property's name that a question may leave out: "the status" for status_code.
OMISSIBLE = _words(
    """code name detail details description number id value text type date amount count total yn
    flag ref reference info datetime time year"""
)
UNITS = _words(
    "dollar usd euro pound percent year month day hour minute second mile km meter metre kg"
)
YES = _words("yes y true t 1 x")
NO = _words("no n false f 0")

# Words that column names use for one another, beyond those of the thesaurus.
_KIN = (
    "number num no nbr count amount",
    "id identifier code number",
    "maximum max highest high",
    "minimum min lowest low",
    "average avg mean",
    "percent percentage pct rate",
    "quantity qty amount unit",
    "department dept",
    "phone telephone tel",
    "zip postcode postal post zipcode",
    "last family surname lname",
    "first given personal fname forename",
    "name title",
    "employee staff personnel",
    "border adjacent adjoin neighbor neighbour next",
    "amount money",
    "weight weigh",
    "manager boss supervisor",
    "city town locality",
    "buy bought purchase",
    "detail description",
    "type kind category genre class sort",
    "date day datetime time year",
    "start begin from",
    "end finish stop expire expiry expiration to",
    "source origin depart departure leave",
    "destination dest arrive arrival land",
    "population people inhabitant resident citizen",
    "price cost charge",
    "salary pay wage earn earning income",
    "nationality country citizenship nation",
    "location place address",
    "birth born birthday dob",
    "alternative alt other",
    "elevation height altitude",
    "size area",
)
KIN = {
    word: frozenset(other for line in _KIN if word in line.split() for other in line.split())
    for word in " ".join(_KIN).split()
}
# And one way only: one's manager is whom one reports to, but a report is no manager.
KIN |= {word: KIN[word] | {"report"} for word in KIN["manager"]}
# Values that are recorded by a letter.
INITIALS = {
    **dict.fromkeys(("female", "woman", "girl"), ("F", "female")),
    **dict.fromkeys(("male", "man", "boy"), ("M", "male")),
}
