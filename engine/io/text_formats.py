"""Picks the reader for a log that is text."""

import re

from roadjury.engine.io.delimited import DelimitedTable
from roadjury.engine.io.formats.gnss_logger import is_gnss_log, read_gnss_log
from roadjury.engine.io.formats.json_records import read_json
from roadjury.engine.io.formats.nmea import read_nmea
from roadjury.engine.io.formats.vbo import read_vbo
from roadjury.engine.io.formats.xml_tracks import read_xml
from roadjury.engine.io.signatures import GLANCE_BYTES, Format, format_in
from roadjury.engine.io.table import Table
from roadjury.engine.io.text import Opener, read_head

_XML_START = re.compile(r"\s*<[?!\w]")
_JSON_START = re.compile(r'[\s\x1e]*(\[\s*)?\{\s*"')
_VBO_SECTION = re.compile(r"\[column names\]", re.IGNORECASE)


def read_text_log(source: str, opener: Opener, size_bytes: int) -> list[Table]:
    """The tables of an NMEA, XML, JSON, GnssLogger, VBO or delimited log."""
    with opener() as stream:
        if format_in(glance := stream.read(GLANCE_BYTES)) is Format.NMEA and b"# Fix," not in glance:
            return read_nmea(source, opener, size_bytes)
    head = read_head(source, opener)
    if _XML_START.match(head.text):
        return read_xml(source, opener, size_bytes, head.encoding)
    if _JSON_START.match(head.text):
        return read_json(source, opener, size_bytes, head.encoding)
    if is_gnss_log(head.text):
        return read_gnss_log(source, opener, head)
    if "[" in head.text and _VBO_SECTION.search(head.text):
        return read_vbo(source, opener, size_bytes, head)
    return [DelimitedTable(source, opener, size_bytes, head)]
