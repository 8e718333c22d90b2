"""A zip archive from members that are compressed one by one, so that copies can share them.

`zipfile` would compress each member again for every archive. The layout is that of PKWARE's
APPNOTE.TXT, section 4.3. A fixed date makes the same members give the same bytes.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import deflate  # libdeflate: it takes half of zlib's time, and gives smaller files

_VERSION, _UTF8_NAMES, _DEFLATED, _TIME, _DATE = 20, 0x800, 8, 0, 33  # 1980-01-01


class Member(NamedTuple):
    local: bytes  # its header and its data
    description: bytes  # what that header and the archive's directory both say
    name: bytes


def member(name: str, content: bytes, level: int) -> Member:
    data, encoded = deflate.deflate_compress(content, level), name.encode()
    flags = 0 if name.isascii() else _UTF8_NAMES
    sizes = deflate.crc32(content), len(data), len(content), len(encoded), 0
    description = struct.pack("<5H3L2H", _VERSION, flags, _DEFLATED, _TIME, _DATE, *sizes)
    return Member(b"PK\3\4" + description + encoded + data, description, encoded)


def archive(members: Sequence[Member]) -> bytes:
    offset, directory = 0, b""
    for local, description, name in members:
        directory += struct.pack(
            "<4sH26s3H2L", b"PK\1\2", _VERSION, description, 0, 0, 0, 0, offset
        )
        directory += name
        offset += len(local)
    count = len(members)
    end = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, count, count, len(directory), offset, 0)
    return b"".join([*(one.local for one in members), directory, end])
