# Copy to .github/workflows/drift.yml. The job fails, and tells Slack, only for drift of high
# severity that is new since the last run, or when something could not be read. The job's summary
# and its artifact hold every finding.
name: drift

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: drift

jobs:
  drift:
    runs-on: ubuntu-latest
    env:
      CLOUDFLARE_API_TOKEN: ${{ secrets.CLOUDFLARE_READ_TOKEN }}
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

      - uses: actions/cache/restore@v4
        with:
          path: previous.json
          key: drift-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: drift-

      - name: Check
        run: |
          args=(infra --fail-on high)
          if [ -f previous.json ]; then args+=(--since previous.json); fi
          import-infra drift "${args[@]}" --format slack --output slack.json \
            --also markdown=summary.md --also html=drift.html --also json=previous.json

      # This comes before the report is saved, so that a finding stays new until Slack has had it.
      - name: Tell Slack
        id: slack
        if: ${{ failure() && hashFiles('slack.json') != '' }}
        env:
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
        run: curl --fail --silent --show-error --json @slack.json "$SLACK_WEBHOOK_URL"

      - if: ${{ !cancelled() && hashFiles('drift.html') != '' }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && hashFiles('drift.html') != '' && steps.slack.outcome != 'failure' }}
        uses: actions/cache/save@v4
        with:
          path: previous.json
          key: drift-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() && hashFiles('drift.html') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: drift
          path: drift.html
