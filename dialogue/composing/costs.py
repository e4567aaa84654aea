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
DISTANT = 0.3  # for each noun passed over to attach to an earlier one
AGAINST_GRAMMAR = 1.0  # the small words suggest another attachment
REPEATED = 0.6  # a second mention of the same node
GUESSED_MEASURE = 0.3  # "older" for age

# The whole
LOOSE_END = 1.2  # something mentioned or implied that then does nothing
EMPTY = 0.85  # nothing recorded matches
RANKS_NOTHING = 1.6  # a superlative that was taken for part of a name, and gave several

# A reading is put to the user first if its doubt is above DOUBTFUL; or above UNSURE, and another
# that costs less than RIVAL more gives another answer.
UNSURE, DOUBTFUL, RIVAL = 0.8, 2.2, 0.38
CLOSE = 0.08  # readings within this of the best must agree with it
