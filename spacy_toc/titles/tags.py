"""The classes of tokens that the title model tells apart."""

from enum import IntEnum

Tag = IntEnum(  # type: ignore[misc]
    "Tag",
    "OTHER PUNCT NOUN PLURAL NAME ADJ GERUND PARTICIPLE POSSESSIVE VERB VERB_S PAST ADV AUX "
    "DET PREP CONJ PRON WH NUM FILLER",
    start=0,
)
# What a token is to a phrase: its tag, but finer for the words that join or announce phrases.
Role = IntEnum(  # type: ignore[misc]
    "Role",
    "OTHER EDGE NOUN MODIFIER GERUND VERB FINITE COPULA THE A OF JOINER AND CUE OPEN COMMA COLON",
    start=0,
)
