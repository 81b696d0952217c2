# Add to .gitlab-ci.yml, and create a pipeline schedule. Set CLOUDFLARE_API_TOKEN and
# SLACK_WEBHOOK_URL as masked variables. The state is the one that GitLab keeps under the name
# "infra", so the job needs no Terraform. It fails, and tells Slack, only for drift of high
# severity that is new since the last run, or when something could not be read.
drift:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: drift
  script:
    - go install github.com/import-infra/import-infra/cmd/import-infra@latest
    - if [ -f previous.json ]; then set -- --since previous.json; fi
    - >-
      curl --fail --silent --show-error --user "gitlab-ci-token:$CI_JOB_TOKEN"
      "$CI_API_V4_URL/projects/$CI_PROJECT_ID/terraform/state/infra"
      | import-infra drift infra --state - "$@" --fail-on high --format slack --output slack.json
      --also html=drift.html --also json=previous.json
  after_script:
    - >-
      if [ "$CI_JOB_STATUS" = failed ] && [ -f slack.json ]; then
      curl --fail --silent --show-error --json @slack.json "$SLACK_WEBHOOK_URL"; fi
  cache:
    key: drift
    paths: [previous.json]
    when: always
  artifacts:
    paths: [drift.html]
    when: always
