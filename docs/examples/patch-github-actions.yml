# Copy to .github/workflows/patch.yml. It keeps one pull request open with the changes
# that were made outside Terraform. In the repository's settings, allow Actions to create pull requests.
name: patch

on:
  schedule:
    - cron: "43 6 * * 1-5"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: patch

jobs:
  patch:
    runs-on: ubuntu-latest
    env:
      BRANCH: import-infra/patch
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install github.com/import-infra/import-infra/cmd/import-infra@latest
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false
      # Add your backend's credentials to env. Reading the state is all that is needed.
      - run: tofu -chdir=infra init -input=false

      - name: Make the diff
        env:
          CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_READ_TOKEN }}
        run: |
          status=0
          import-infra patch infra --quiet > "$RUNNER_TEMP/patch.diff" 2> "$RUNNER_TEMP/notes.txt" || status=$?
          {
            echo "Changes that were made outside Terraform. Merge to keep them; close, and apply, to undo them."
            echo
            head -c 50000 "$RUNNER_TEMP/notes.txt" | sed 's/^/    /'
          } | tee -a "$GITHUB_STEP_SUMMARY" > "$RUNNER_TEMP/body.md"
          [ "$status" = 0 ] || [ "$status" = 2 ]

      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          open=$(gh pr list --head "$BRANCH" --json number --jq '.[0].number // empty')
          if [ ! -s "$RUNNER_TEMP/patch.diff" ]; then
            if [ -n "$open" ]; then gh pr close "$open" --comment "There is nothing to patch any more."; fi
            exit 0
          fi
          git switch -c "$BRANCH"
          git apply --index "$RUNNER_TEMP/patch.diff"
          git -c user.name=import-infra -c user.email=import-infra@users.noreply.github.com commit -m "Bring in live changes"
          git push --force origin "$BRANCH"
          if [ -n "$open" ]; then
            gh pr edit "$open" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --head "$BRANCH" --title "Bring in live changes" --body-file "$RUNNER_TEMP/body.md"
          fi
