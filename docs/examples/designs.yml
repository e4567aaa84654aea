# A GitHub Actions workflow: copy it to .github/workflows/, and set the repository variable
# AKH_SOURCE to what pip should install, such as git+https://HOST/OWNER/akh@COMMIT.
name: designs
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # a pass is checked again at its own commit
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$AKH_SOURCE"
        env:
          AKH_SOURCE: ${{ vars.AKH_SOURCE }}
      - name: Gate each track that this pull request touches
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          status=0
          for id in $(git diff --name-only "$BASE"...HEAD -- conductor/tracks | cut -d/ -f3 | sort -u); do
            [ -f "conductor/tracks/$id/track.json" ] || continue
            if ! akh track gate -- "$id"; then
              status=1
              akh check --github "conductor/tracks/$id/design.md" || true
            fi
          done
          exit $status
