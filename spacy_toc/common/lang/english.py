"""Closed classes of English words, in lower case."""

import re
from typing import Any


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
    "thought topic topics  view views "
    "hello hi thanks know need want wondering like information question questions "
    "get make let way please"
)
FRAMING_TALK = FRAMING | _words(
    "agree agreed argue comment comments conclude concluded decide decided decision decisions "
    "disagree group members participants present presentation presentations presented presenting "
    "propose proposed recommend recommended suggest suggested suggestion suggestions team"
)
ASKS_FOR_A_SUMMARY = re.compile(
    r"\b(?:summari[sz]e|summary|overview|recap|outline|describe|discuss\w*|plot|all|everything"
    r"|main (?:points|ideas|findings)|tell me about|what happen\w+"
    r"|(?:decided|said|say|think|thought|agreed|concluded|known) (?:about|of|on|regarding))\b",
    re.I,
)

# The first form that a question has is its kind.
QUESTION_KINDS = {
    kind: re.compile(form, re.I)
    for kind, form in {
        "time": r"\bhow (?:long|often|soon)\b|\bwh(?:at|ich) (?:year|date|day|time)\b|^\W*when\b",
        "amount": r"\bhow (?:many|much|old|far|high|big|large)\b"
        r"|\bwhat (?:percent|is the (?:max|min))",
        "name": r"\b(?:who|whom|whose|where)\b",
        "reason": r"\bwhy\b|\bwhat (?:causes|caused)\b",
        "method": r"\bhow\b",
        "meaning": r"^\W*what (?:is|are|does) (?:\w+ ){0,3}\w+\W*$|\b(?:mean|meaning|define)\b",
        "permission": r"^\W*(?:can|may|must|should|do|does|is|are|am|will)\b",
    }.items()
}
# What a sentence that answers each kind tends to have. "0" is any number, and "A" any name.
ANSWER_WORDS = {
    "time": _words("0 day days week weeks month months year years hours minutes century until"),
    "amount": _words("0 one two three four five six seven eight nine ten hundred million percent"),
    "name": _words("A"),
    "reason": REASONING,
    "method": _words("by use using can set run through via"),
    "meaning": DEFINING,
    "permission": _words("may must can cannot shall not should allowed required"),
}

_ENDING = r"(?=(?:e|es|s|ed|ing|er|ers|able|al|ful|ite|ites|ation|ations)?$)"
_BRITISH_AND_AMERICAN = [
    (r"(?<=\w{3})", "is", "iz", _ENDING),
    (r"(?<=\w{3})", "ys", "yz", _ENDING),
    (r"(?<=\w{3})", "our", "or", _ENDING),
    (r"(?<=\w\w[tb])", "re", "er", "(?=s?$)"),
    (r"(?<=\w\w)", "ence", "ense", "(?=[sd]?$)"),
    (r"(?<=\w{3})", "logue", "log", "(?=s?$)"),
    (r"(?<=\w{3}[ea])", "ll", "l", "(?=(?:ed|ing|ers?)$)"),
    ("", "grey", "gray", ""),
    ("", "programme", "program", "(?=s?$)"),
    ("^", "tyre", "tire", "(?=s?$)"),
    ("^", "cheque", "check", "(?=s?$)"),
    ("", "aluminium", "aluminum", ""),
    ("", "mould", "mold", ""),
    ("", "sulph", "sulf", ""),
    ("", "judgement", "judgment", ""),
    ("", "aem", "em", r"(?=[io])"),
    ("", "paed", "ped", ""),
]
_ROLES = (
    "front matter",
    "references",
    "licence",
    "sponsor",
    "questions",
    "definitions",
    "acknowledgements",
)
PROFILE: dict[str, Any] = {
    "negation": re.compile(
        r"\b(?:not?|never|neither|none|nothing|cannot|prohibit\w*|forbid\w*|exclud\w+)\b|n['’]t\b",
        re.I,
    ),
    "has_table": True,
    "question_kinds": QUESTION_KINDS,
    "role_names": {role: role.capitalize() for role in _ROLES},
    "framing": FRAMING,
    "framing_talk": FRAMING_TALK,
    "spellings": tuple(
        (re.compile(before + own + after), other)
        for before, *pair, after in _BRITISH_AND_AMERICAN
        for own, other in (pair, pair[::-1])
    ),
}
