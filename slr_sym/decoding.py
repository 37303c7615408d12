"""A user's file as text."""

import logging

# Bytes that are no text are for the caller to report.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    """By its byte-order mark; without one as UTF-8, or failing that Windows-1252. Line ends become \\n.

    The order is fixed, since a statistical guess can take UTF-8 that is dense with symbols for Windows-1252.
    """
    from bs4.dammit import UnicodeDammit  # a plain ASCII table is read without it

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
