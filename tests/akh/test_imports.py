"""Which files an import leads to, in each language."""

import pytest

from akh import Project, impact_of
from tests.benchmarks.importers import agreement


def imported(folder, files, path):
    folder.write(files)
    with Project() as project:
        return {link.target for link in project.repository().imports.of(path)} - {None}


PYTHON = dict.fromkeys(
    (
        *("src/shop/__init__.py", "src/shop/db.py", "src/shop/json.py", "src/shop/api/__init__.py"),
        *("src/shop/api/views.py", "libs/money/money/__init__.py", "tools/helper.py"),
        *("tests/samples/yaml/__init__.py", "services/mail/app/models.py"),
    ),
    "",
)


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("src/shop/api/a.py", "from . import views", ["src/shop/api/views.py"]),
        ("src/shop/api/a.py", "from . import a_name", ["src/shop/api/__init__.py"]),
        ("src/shop/api/a.py", "from ..db import *", ["src/shop/db.py"]),
        ("src/shop/api/a.py", "from ......db import x", []),
        (
            "tests/test_a.py",
            "from shop import db as d, x",
            ["src/shop/db.py", "src/shop/__init__.py"],
        ),
        ("tests/test_a.py", "def f():\n    import shop.api.views", ["src/shop/api/views.py"]),
        ("src/shop/a.py", "import json, db, yaml", []),
        ("src/shop/a.py", "import money", ["libs/money/money/__init__.py"]),
        ("tools/run.py", "import helper", ["tools/helper.py"]),
        ("services/mail/main.py", "from app.models import M", ["services/mail/app/models.py"]),
        ("src/shop/a.py", "'''import shop.db'''  # import shop.db", []),
    ],
)
def test_python(folder, path, code, expected):
    assert imported(folder, PYTHON | {path: code}, path) == set(expected)


@pytest.mark.parametrize("package", ["rdflib", "prompt_toolkit"])
def test_python_agrees_with_grimp(package, tmp_path):
    precision, recall, count = agreement(package, tmp_path)
    assert (precision >= 0.95, recall >= 0.95, count > 300) == (True, True, True)


WEB = {
    "tsconfig.base.json": """{ // shared
        "compilerOptions": {"baseUrl": ".",
        "paths": {"#core/*": ["web/src/core/*"],},}, /* end */ }""",
    "web/tsconfig.json": '{"extends": "../tsconfig.base"}',
    "web/package.json": '{"name": "web"}',
    "ui/package.json": '{"name": "@acme/ui",'
    ' "exports": {".": "./dist/main.js", "./*": "./src/*.tsx"}}',
    **dict.fromkeys(("web/src/core/db.ts", "web/src/core/index.ts", "web/src/a.css"), ""),
    **dict.fromkeys(
        ("ui/src/main.ts", "ui/src/button.tsx", "web/src/old.cjs", "web/src/B.vue"), ""
    ),
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import db from './core/db.js'", "web/src/core/db.ts"),
        ("export * from './core'", "web/src/core/index.ts"),
        ("export type * from './core/'", "web/src/core/index.ts"),
        ("import type { A } from '#core/db'", "web/src/core/db.ts"),
        ("await import('web/src/core/db')", "web/src/core/db.ts"),
        ("import old = require('./old')", "web/src/old.cjs"),
        ("import './a.css?inline'", "web/src/a.css"),
        ("import { Box } from '@acme/ui'", "ui/src/main.ts"),
        ("import B from '@acme/ui/button'", "ui/src/button.tsx"),
        ("import B from '@/B.vue'", "web/src/B.vue"),
        ("import db from 'db'", None),
    ],
)
def test_typescript(folder, code, expected):
    assert imported(folder, WEB | {"web/src/a.ts": code}, "web/src/a.ts") == {expected} - {None}


def test_a_component_imports_through_its_script(folder):
    code = "<p>\nimport './old'</p>\n<script setup>\nimport './core'\n</script>"
    folder.write(WEB | {"web/src/B.vue": code})
    [dependent] = impact_of("web/src/core/index.ts").dependents
    assert (dependent.path, dependent.line) == ("web/src/B.vue", 4)


def test_settings_that_cannot_be_read_make_the_scan_incomplete(folder):
    folder.write(WEB | {"web/tsconfig.json": "{", "web/src/a.ts": "import '#core/db'"})
    assert impact_of("db.ts").incomplete_because == ["web/tsconfig.json could not be read"]


def test_go_packages(folder):
    folder.write(
        {
            "go.mod": "module example.org/shop/v2\n",
            "store/db.go": "package store\nfunc Open() {}",
            "store/cache.go": "package store\nfunc Warm() { Open() }",
            "store/note.go": 'package store\n// Open\nvar s = "Open"',
            "store/db_test.go": "package store\nfunc TestIt() { Open() }",
            "cmd/a.go": 'package main\nimport s "example.org/shop/v2/store"\nfunc a() { s.Warm() }',
            "cmd/b.go": 'package main\nimport "example.com/other/store"\nfunc b() { store.Open() }',
        }
    )
    impact = impact_of("store/db.go")
    assert {each.path: each.distance for each in impact.dependents} == dict.fromkeys(
        ("cmd/a.go", "store/cache.go", "store/db_test.go"), 1
    )
    assert impact.files[0].risk_reason.startswith("1 file imports it (2 in all")


RUST = {
    "core/Cargo.toml": '[package]\nname = "shop-core"',
    "core/src/lib.rs": 'pub mod db;\nmod net;\n#[path = "sys/unix.rs"]\nmod sys;',
    "core/src/db.rs": "pub mod pool;",
    "core/src/net/mod.rs": "mod tls;",
    **dict.fromkeys(("core/src/db/pool.rs", "core/src/net/tls.rs", "core/src/sys/unix.rs"), ""),
    "core/tests/common/mod.rs": "",
}


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("src/lib.rs", RUST["core/src/lib.rs"], ["src/db.rs", "src/net/mod.rs", "src/sys/unix.rs"]),
        ("src/net/tls.rs", "use crate::db::pool::Pool as P;", ["src/db/pool.rs"]),
        (
            "src/net/tls.rs",
            "use crate::{db::{self}, // x\n sys::*};",
            ["src/db.rs", "src/sys/unix.rs"],
        ),
        ("src/net/tls.rs", "use super::Socket;", ["src/net/mod.rs"]),
        ("src/net/tls.rs", "use super::super::db::Row;", ["src/db.rs"]),
        ("src/net/tls.rs", "mod tests {\n use super::*;\n}", []),
        ("src/net/tls.rs", "fn f() { crate::db::pool::get(); }", ["src/db/pool.rs"]),
        ("src/net/tls.rs", 'use std::net::X;\nconst S: &str = "crate::db::x";', []),
        (
            "tests/it.rs",
            "mod common;\nuse shop_core::db::Row;",
            ["tests/common/mod.rs", "src/db.rs"],
        ),
    ],
)
def test_rust(folder, path, code, expected):
    found = imported(folder, RUST | {f"core/{path}": code}, f"core/{path}")
    assert found == {f"core/{each}" for each in expected}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("package b; import a.db.Row; class A {}", ["Row"]),
        ("package b; import a.db.*; class A { Pool p; }", ["Pool"]),
        ("package b; import static a.db.Pool.Inner.open; class A {}", ["Pool"]),
        ("package b; class A { a.db.Row r; }", ["Row"]),
        ("package a.db; class A { Row r; /* Pool */ }", ["Row"]),
        ("package a.db; import other.Row; class A { Row r; }", []),
    ],
)
def test_java(folder, code, expected):
    files = {
        f"src/main/java/a/db/{n}.java": f"package a.db; class {n} {{}}" for n in ("Row", "Pool")
    }
    found = imported(folder, files | {"src/test/java/A.java": code}, "src/test/java/A.java")
    assert found == {f"src/main/java/a/db/{name}.java" for name in expected}
