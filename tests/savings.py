"""The ways in which editors and shells save a text."""


def _crlf(text):
    return text.replace("\n", "\r\n")


SAVINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: _crlf(text).encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: _crlf(text).encode("utf-16"),
    "utf-16-le with no mark": lambda text: text.encode("utf-16-le"),
    "utf-16-be with no mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: _crlf(text).encode("cp1252"),
}
