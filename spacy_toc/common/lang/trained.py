"""The closed classes of the languages, besides English, that the bundled models learned from.

To add a language, add an entry. Every field is optional, and all words are in lower case.
"""

import re
from typing import Any

from . import russian, unspaced


def _entry(
    *,
    links: str,
    asking: str,
    kinds: tuple[str, str, str],
    roles: str,
    negation: str = "(?!)",
    **rest: Any,
) -> dict[str, Any]:
    """Return the fields of a `Profile`.

    links: words that may stand inside a title, as "articles / of / prepositions / and".
    asking: words that only make a question.
    kinds: patterns of questions that a time, an amount and a name answer.
    roles: titles for front matter, references and a licence.
    negation: a pattern of the words that deny what follows them.
    """
    return {
        "links": tuple(frozenset(group.split()) for group in links.split("/")),
        "asking": frozenset(asking.split()),
        "question_kinds": {
            kind: re.compile(form, re.I) for kind, form in zip(("time", "amount", "name"), kinds)
        },
        "role_names": dict(zip(("front matter", "references", "licence"), roles.split(", "))),
        "negation": re.compile(negation, re.I),
        **rest,
    }


_ADVERB = re.compile(r"\w{4,}mente")
PROFILES = {
    "de": _entry(
        links="die das den dem ein eine einer einem einen / der des eines von vom"
        " / für in im mit zu zur zum bei beim auf an am aus über durch nach gegen ohne / und oder",
        asking="wer wen wem wessen was wann wo woher wohin warum weshalb wieso wie welche welcher"
        " welches welchen welchem wofür womit wodurch worauf woran wovon worum wieviel viele viel",
        kinds=(
            r"\bwann\b|\bwie (?:lange|oft)\b|\bwelche\w* (?:jahr|tag|datum)",
            r"\bwie ?(?:viel|hoch|alt|groß|weit)",
            r"\b(?:wer|wen|wem|wo)\b",
        ),
        roles="Titelei, Literatur, Lizenz",
        negation=r"\b(?:nicht|kein\w*|nie|niemals|weder|verboten|untersagt)\b",
        oblique=re.compile(r"[a-zäöü]+e[nm]"),
        capitalises_nouns=True,
        makes_compounds=True,
        abbreviations="abs art nr bzw ggf vgl gem ziff buchst lit ff bgbl",
    ),
    "fr": _entry(
        links="le la les l' un une vos votre / de du des d'"
        " / à au aux en pour par sur dans avec sans entre contre / et ou",
        asking="qui que qu' quoi quand où pourquoi comment combien quel quelle quels quelles lequel"
        " laquelle est-ce ce t il elle",
        kinds=(
            r"\bquand\b|\bquelle (?:année|date)\b|\bcombien de temps\b",
            r"\bcombien\b|\bquel (?:pourcentage|montant|âge)",
            r"\b(?:qui|où)\b",
        ),
        roles="Pages liminaires, Références, Licence",
        abbreviations="apr av avr déc févr j.-c janv juill mlle mm mme mr no nov"
        " oct pp sept st ste vol",
        negation=r"\b(?:ne|n|aucune?|jamais|interdit\w*)\b",
    ),
    "es": _entry(
        links="el la los las un una tu tus su sus / de del"
        " / a al en para por con sobre sin entre contra / y e o u",
        asking="quién quiénes qué cuándo dónde cómo cuál cuáles cuánto cuánta cuántos cuántas",
        kinds=(
            r"\bcuándo\b|\bqué (?:año|fecha|día)\b|\bcuánto tiempo\b",
            r"\bcuánt[oa]s?\b|\bqué porcentaje\b",
            r"\b(?:quién(?:es)?|dónde)\b",
        ),
        roles="Preliminares, Referencias, Licencia",
        oblique=_ADVERB,
        negation=r"\b(?:no|nunca|ni|ning[uú]n\w*|proh[ií]b\w+)\b",
    ),
    "pt": _entry(
        links="o a os as um uma seu sua seus suas / de do da dos das"
        " / em no na nos nas ao à aos às para por pelo pela com sobre sem entre / e ou",
        asking="quem que quê quando onde como qual quais quanto quanta quantos quantas porquê",
        kinds=(
            r"\bquando\b|\bque (?:ano|data|dia)\b|\bquanto tempo\b",
            r"\bquant[oa]s?\b",
            r"\b(?:quem|onde)\b",
        ),
        roles="Elementos pré-textuais, Referências, Licença",
        oblique=_ADVERB,
        negation=r"\b(?:não|nunca|nem|nenhum\w*|proibid\w+|vedad\w+)\b",
    ),
    "it": _entry(
        links="il lo la i gli le l' un uno una un' tuo tua / di d' del dello della dei degli delle"
        " dell' / a al alla ai alle all' in nel nella nei nelle nell' per con su sul sulla sui"
        " sull' da dal dalla tra senza / e ed o",
        asking="chi che cosa quando dove perché come quale quali qual quanto quanta quanti quante",
        kinds=(
            r"\bquando\b|\b(?:che|quale) (?:anno|data|giorno)\b|\bquanto tempo\b",
            r"\bquant[oaie]\b",
            r"\b(?:chi|dove)\b",
        ),
        roles="Pagine iniziali, Bibliografia, Licenza",
        oblique=_ADVERB,
        negation=r"\b(?:non|mai|né|nessun\w*|vietat\w)\b",
    ),
    "ru": _entry(
        links="/ / в во на с со для по о об к из от при без через между / и или",
        asking="кто что когда где куда откуда почему зачем как какой какая какое какие какого каком"
        " каких каким какую каков какова каково сколько чей кого кому кем чем ли",
        kinds=(
            r"\bкогда\b|\bкаком (?:году|веке)\b|\bкак (?:долго|часто)\b",
            r"\bсколь[кь]",
            r"\b(?:кто|кого|кому|кем|где)\b",
        ),
        roles="Титульные страницы, Литература, Лицензия",
        negation=r"\b(?:не|ни|нет|нельзя|запрещ\w+)\b",
        as_title=russian.in_nominative,
        word_class=russian.word_class,
    ),
    "zh": _entry(
        links="/ 的 / / 和 与 及 或",
        asking="什 么 谁 哪 吗 呢 怎 几 何",
        kinds=(
            "什么时候|何时|哪一?[年天]|多久|多长时间",
            "多少|几|多[大高远]",
            "谁|哪里|哪儿|何处",
        ),
        roles="前置部分, 参考文献, 许可证",
        negation=r"[不没禁无未]",
        word_bounds=unspaced.chinese_bounds,
        # spaCy's list has many characters that are also halves of common words.
        stop_words="的 了 是 在 和 与 及 或 也 都 就 而 但 这 那 我 你 您 他 她 它 们 之 将 把 被"
        " 从 还 又 很 则 该 此 其 些 着 啊 吧 如 若 让 给"
        " 不 没 有 个 为 以 于 可 会 要 等 应 一 已 能",
    ),
    "ja": _entry(
        links="/ の への での との からの / / と や および または",
        asking="何 誰",
        kinds=("いつ|何[年月日時]", "いくつ|いくら|何[人個回]|どのくらい", "誰|どこ"),
        roles="前付, 参考文献, ライセンス",
        word_bounds=unspaced.japanese_bounds,
        negation=r"ない|ません|禁",
    ),
}
