"""Readying RDF/XML for a parser that takes only UTF-8 and overlooks a file cut short."""

import re
from xml.parsers import expat

from kg.readers.files import InputFile

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_DECLARATION = re.compile(r"\A\ufeff?<\?xml[^>\n]*\?>")


def prepare(file: InputFile) -> bytes:
    """The document in UTF-8, once expat has found it well formed and its entities harmless."""
    declared = _DECLARED.match(file.data)
    encoding = declared[1].decode() if declared and not file.options.encoding else None
    try:
        text = file.data.decode(encoding) if encoding else file.text().read()
    except (LookupError, UnicodeError) as error:
        raise file.error(f"it is not in the encoding that it declares: {error}", 1) from error
    document = _DECLARATION.sub("", text).encode()

    def check_root(name: str, attributes: object) -> None:
        parser.StartElementHandler = None
        if name == "http://www.w3.org/2002/07/owl# Ontology" and b"rdf:about" not in document:
            raise file.error("this is OWL/XML, which is not RDF; save it as RDF/XML or Turtle")

    parser = expat.ParserCreate("utf-8", " ")
    parser.StartElementHandler = check_root
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        cause = f"the XML is not well formed: {expat.ErrorString(error.code)}"
        raise file.error(cause, error.lineno, error.offset + 1) from error
    return document
