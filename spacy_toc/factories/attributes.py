"""The attributes of a `Doc` and of its tokens."""

from typing import Any

from spacy.tokens import Doc, Token


def _get_brown_cluster(token: Token) -> str | None:
    return (token.doc._.brown_clusters or {}).get(token.text)


def _get_sections(doc: Doc) -> list[dict[str, Any]] | None:
    from ..common.bridge.outline import get_sections, has_outline

    return list(map(vars, get_sections(doc))) if has_outline(doc) else None


def _set_sections(doc: Doc, sections: list[dict[str, Any]]) -> None:
    from ..common.bridge.outline import set_sections
    from ..common.document.sections import Section

    set_sections(doc, [Section(**section) for section in sections])


# One table of the Doc's own words costs far less than a value for each token.
Doc.set_extension("brown_clusters", default=None, force=True)
Token.set_extension("brown_cluster", getter=_get_brown_cluster, force=True)
Doc.set_extension("toc_sections", getter=_get_sections, setter=_set_sections, force=True)
Doc.set_extension("toc_merged", default=None, force=True)
