"""The factory of `brown_cluster_tagger`, and the attributes that it fills."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token


def _get_brown_cluster(token: Token) -> str | None:
    return (token.doc._.brown_clusters or {}).get(token.text)


# One table of the Doc's own words costs far less than a value for each token.
Doc.set_extension("brown_clusters", default=None, force=True)
Token.set_extension("brown_cluster", getter=_get_brown_cluster, force=True)


@Language.factory(
    "brown_cluster_tagger",
    assigns=["token._.brown_cluster", "doc._.brown_clusters"],
    default_config={"pretrained": True},
)
def make_brown_cluster_tagger(nlp: Language, name: str, pretrained: bool) -> Any:
    """Gives each token its Brown bit string, or None for a word that has no cluster."""
    from ..components.cluster_tagger import BrownClusterTagger

    return BrownClusterTagger(nlp.vocab, name, pretrained=pretrained)
