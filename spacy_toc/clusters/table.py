"""The compact form in which components store each word's Brown bit string."""

import zlib
from collections.abc import Mapping

import srsly


def pack_clusters(clusters: Mapping[str, str]) -> bytes:
    """Group the words by cluster, and compress."""
    members: dict[str, list[str]] = {}
    for word, bits in sorted(clusters.items()):
        members.setdefault(bits, []).append(word)
    return zlib.compress(srsly.msgpack_dumps(members))


def unpack_clusters(packed: bytes) -> dict[str, str]:
    """Return what `pack_clusters` was given."""
    members = srsly.msgpack_loads(zlib.decompress(packed))
    return {word: bits for bits, words in members.items() for word in words}
