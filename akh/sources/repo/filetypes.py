"""What a file is, going by its name."""

import re

LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "python": "py pyi",
        "javascript": "js jsx mjs cjs",
        "typescript": "ts mts cts",
        "tsx": "tsx",
        "go": "go",
        "rust": "rs",
        "java": "java",
    }.items()
    for suffix in suffixes.split()
}
PROSE = {"md", "mdx", "markdown", "rst", "txt", "adoc"}
DATA = {
    *("csv", "tsv", "json", "jsonl", "ndjson", "geojson", "ipynb", "lock", "sum", "map", "po"),
    *("pot", "svg", "snap", "log", "nt", "ttl", "xml", "diff", "patch"),
}
BINARY = {
    *("png", "jpg", "jpeg", "gif", "ico", "icns", "webp", "bmp", "pdf", "zip", "gz", "tgz", "jar"),
    *("mo", "pyc", "so", "dll", "exe", "wasm", "woff", "woff2", "ttf", "otf", "eot", "wav"),
    *("mp3", "mp4", "db", "sqlite", "xlsx", "docx", "class"),
}
_OTHER_CODE = {
    *("c", "h", "cc", "cpp", "hpp", "cs", "rb", "php", "kt", "kts", "scala", "swift", "dart"),
    *("ex", "exs", "erl", "hs", "lua", "pl", "zig", "sh", "bash", "zsh", "ps1", "bat", "cmd"),
    *("sql", "proto", "graphql", "vue", "svelte", "astro", "html", "css", "scss", "less", "tf"),
    *("yml", "yaml", "toml", "ini", "cfg", "conf", "properties", "gradle", "mod", "mk", "cmake"),
    *("j2", "jinja", "tmpl", "hbs", "plist", "jsonc", "nix"),
}
KNOWN_SUFFIXES = {*LANGUAGES, *PROSE, *DATA, *BINARY, *_OTHER_CODE}

_SECRET = re.compile(
    r"(?!.*\.(?:example|sample|template|dist)$)"
    r"(?:\.env(?:rc|[.-].*)?|.*\.(?:env|pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfstate)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)\w*|[._](?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)"
    r"|(?:.*[._-])?(?:secrets?|credentials|service[_-]account)(?:\.(?:json|ya?ml|toml|ini|txt))"
    r"|\.?(?:secrets|credentials)|kubeconfig)",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|e2e|testdata|fixtures)/|(?:^|/)test[_-][^/]*$"
    r"|[._-](?:test|spec)s?\.(?!md$)\w+$|[a-z]Tests?\.\w+$"
)


def suffix_of(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


def holds_secrets(path: str) -> bool:
    return bool(_SECRET.fullmatch(path.rpartition("/")[2]))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_prose(path: str) -> bool:
    return suffix_of(path) in PROSE
