"""Closed classes of English words, in lower case."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = _words(
    "ah alright aw eh er erm gonna gotta hm hmm huh kay kinda mhm mm nah oh ok okay ooh oops uh um "
    "wanna yeah yep yes yup"
)
PERSONAL = _words(
    "i i'd i'll i'm i've me my myself our us we we'd we'll we're we've you you'd you'll you're "
    "you've your let's"
)
# A sentence that opens on one of these leans on the sentence before it.
POINTERS = _words(
    "it it's its this that that's these those they they're their such both he he's his she she's "
    "her which"
)
CONNECTIVES = _words(
    "also and because but consequently furthermore hence however instead likewise moreover "
    "nevertheless or otherwise similarly so then therefore thus yet"
)
DEFINING = _words("is are was were means refers called known defined include includes")
REASONING = _words("because cause caused causes due result since therefore")

# One question that a date, a number or a name answers. "Who is Ann?" and "How long?" need more.
ASKS_FOR_A_FACT = re.compile(
    r"\s*(?:when (?:is|are|was|were|do|does|did|will)"
    r"|how (?:many|much|old|far|high|tall|big|deep)"
    r"|(?:in |on |at )?(?:what|which) (?:year|date|day|time)"
    r"|who (?!is\b|are\b|w(?:as|ere) \w+\W*$)\w+)"
    r"\b(?:(?!\band\b)[^?])*\??\s*",
    re.IGNORECASE,
)

# Words that frame a question without being its subject. The first kind name the whole text.
WHOLE_TEXT = _words(
    "article book chapter conversation document documents gist meeting overview paper recap report "
    "story summarise summarize summary synopsis talk text tldr transcript"
)
FRAMING = WHOLE_TEXT | _words(
    "brief briefly conclusion conclusions describe described details discuss discussed discussing "
    "discussion discussions entire explain general happen happened happening happens ideas "
    "important key main mainly mention mentioned opinion opinions overall plot points "
    "relationship role s  said setting settings significance takeaways talked talking tell think "
    "thought topic topics  view views"
)
FRAMING_TALK = FRAMING | _words(
    "agree agreed argue comment comments conclude concluded decide decided decision decisions "
    "disagree group members participants present presentation presentations presented presenting "
    "propose proposed recommend recommended suggest suggested suggestion suggestions team"
)
