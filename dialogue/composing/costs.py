"""What makes one reading less likely than another. A reading's cost is the sum of these."""

# Matching words to names in the graph
LONGER_NAME = -0.4  # for each word after the first: "release year" is one name before it is two
TAUGHT = -0.3
WORD_FORM = 0.1  # "owner" for owned
RELATIVE = 0.3  # "teach" for teacher
SYNONYM = 0.5
MISSPELT = 0.7
UNSAID_ELSEWHERE = 0.1  # a word of the name that stands elsewhere in the question
UNSAID_GENERIC = 0.35  # "code" in status_code
UNSAID = 0.65
UNMENTIONED_KIND = 0.15  # a property of no kind that the question names
OWN_NAME = 0.6  # "name" for a thing's label
COMMON_WORD = 0.4  # a value spelt like an everyday word, and typed like one
UNNAMED_KIND = 0.2  # a noun taken for things that the graph gives no class

# Passing over words
FILLER = 0.45
LINKING_VERB = 0.45
ECHO = 0.8  # a word that repeats part of a name in the reading

# Joining
STEP = 0.5  # along a property that the question does not name
FURTHER_STEP = 0.3
VALLEY = 0.8  # two things joined only by pointing at a third
ROLE = 0.25  # an unnamed step along "capital", where one along "state" would do
DISTANT = 0.3  # attaching to an earlier noun than the last
REPEATED = 0.6  # a second mention of the same node
GUESSED_MEASURE = 0.3  # "older" for age

# How well a rule's reading suits the way that the sentence is built
HINTED, FAVOURED = -0.4, -0.2
NUDGE, UNLIKELY, UNUSUAL, AGAINST_GRAMMAR = 0.1, 0.3, 0.6, 1.0

# The whole
LOOSE_END = 1.2  # something mentioned or implied that then does nothing
EMPTY = 0.85  # nothing recorded matches
MISNAMED = 1.6  # a superlative or a kind taken for part of a name, against the evidence

# Readings within CLOSE of the best must agree with it; and those within RIVAL, if its doubt is
# above UNSURE. Above DOUBTFUL, it is put to the user even if it has no rival.
CLOSE, RIVAL = 0.08, 0.38
UNSURE, DOUBTFUL = 0.8, 2.2
