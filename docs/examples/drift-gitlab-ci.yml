# Add to .gitlab-ci.yml, and create a pipeline schedule. Set CLOUDFLARE_API_TOKEN as a
# masked variable. The state is the one that GitLab keeps under the name "infra", so
# the job needs no Terraform.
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
      | import-infra drift infra --state - "$@" --also html=drift.html --also json=previous.json
  cache:
    key: drift
    paths: [previous.json]
    when: always
  artifacts:
    paths: [drift.html]
    when: always
