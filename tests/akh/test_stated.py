"""The files that a design says it changes, and those that it only cites."""

import pytest

SESSION, LOGIN, UTIL = "src/auth/session.py", "src/api/login.py", "src/api/util.py"
MODIFIED = {SESSION: "modify"}

STATED = [
    (f"Modify `{SESSION}`.", MODIFIED),
    (f"- [ ] T3 [P] Expire idle tokens in {SESSION}", MODIFIED),
    (f"- [ ] Add a test of expiry - `{SESSION}`", MODIFIED),
    (f"1. In `{SESSION}`, add an expiry.", MODIFIED),
    (f"## Impact\n\n- Affected code: `{SESSION}`, `{LOGIN}`", MODIFIED | {LOGIN: "modify"}),
    (f"## Files changed\n\n- `{SESSION}`", MODIFIED),
    (
        f"**Files:**\n- Modify: `{SESSION}:4-6`\n- Test: `tests/test_sso.py`",
        MODIFIED | {"tests/test_sso.py": "create"},
    ),
    (f"### Step 2\n\n**File**: `{SESSION}`", MODIFIED),
    (f"## Changes\n\n### 1. `{SESSION}`\n\nTokens expire.", MODIFIED),
    (f"## Implementation\n\n### `{SESSION}`\n\nAdd an expiry.", MODIFIED),
    (
        f"| File | Change |\n|---|---|\n| `{SESSION}` | Expiry |\n| `{LOGIN}` | No change |",
        MODIFIED,
    ),
    (
        f"| File | Notes |\n|---|---|\n| `{SESSION}` | Add an expiry |\n| `{LOGIN}` | The caller |",
        MODIFIED,
    ),
    (f"- `{SESSION}`: add an expiry", MODIFIED),
    (f"`{SESSION}` gains an expiry.", MODIFIED),
    (f"`{SESSION}` will be updated.", MODIFIED),
    ("```\nsrc/\n├── auth/\n│   ├── session.py  # Add expiry\n│   └── util.py\n```", MODIFIED),
    (f"```sh\ngit add {SESSION} missing.txt\n```", MODIFIED),
    (f"Update `{SESSION}`, following the pattern in `{LOGIN}`.", MODIFIED),
    (f"Update `{SESSION}` (do not touch `{LOGIN}`).", MODIFIED),
    (
        "Update `session.py`, and the `util.py` beside it.\n\nEdit `util.py`.",
        MODIFIED | {"src/auth/util.py": "modify"},
    ),
    ("Update `src/{auth,api}/util.py`.", {"src/auth/util.py": "modify", UTIL: "modify"}),
    ("- [ ] Update the README", {"README.md": "modify"}),
    ("Create `auth/sso.py`. Then call it from `sso.py`.", {"src/auth/sso.py": "create"}),
    ("In `src/auth/`, create `sso.py`.", {"src/auth/sso.py": "create"}),
    ("Create `Dockerfile`.", {"Dockerfile": "create"}),
    (f"Delete `{UTIL}`.", {UTIL: "delete"}),
    (f"Rename `{UTIL}` to `paging.py`.", {UTIL: "delete", "src/api/paging.py": "create"}),
    (f"Remove the check from `{SESSION}`.", MODIFIED),
    (f"Remove `{UTIL}`'s last function.", {UTIL: "modify"}),
    (f"Remove `{SESSION}` imports of the logger.", MODIFIED),
    (f"Move the code in `{SESSION}:4-6` to `{UTIL}`.", MODIFIED | {UTIL: "modify"}),
    ("Delete the `src/api/` folder.", {UTIL: "delete", LOGIN: "delete"}),
]
CITED = [
    f"Tokens are kept by `{SESSION}`.",
    f"See `{SESSION}`.",
    f"- [ ] Run `{SESSION}` and check the output",
    f"- [ ] Read `{SESSION}`",
    f"- [ ] Verify that nothing breaks in {SESSION}",
    f"- [ ] Add an expiry, as in `{SESSION}`",
    f"- [ ] Sign off (steps in {SESSION})",
    f"## Context\n\n- `{SESSION}`",
    f"## Files\n\n- `{SESSION}` (unchanged)",
    f"## Alternatives\n\nModify `{SESSION}`.",
    f"## Out of scope\n\n- Update `{SESSION}`",
    f"Do not modify:\n\n- `{SESSION}`",
    f"Update `{SESSION}` if needed.",
    "The command creates `.shop/settings.yaml`.",
    "Store the choice in `choice.json`.",
    "Create `build/out.py`.",
    "Modify `src/auth/sesion.py`.",
]


def stated(shop, text):
    return {f.path: f.change for f in shop.impact(text).files if f.basis == "stated"}


@pytest.mark.parametrize(("text", "expected"), STATED)
def test_stated(shop, text, expected):
    assert stated(shop, text) == expected


@pytest.mark.parametrize("text", CITED)
def test_not_stated(shop, text):
    assert stated(shop, text) == {}
