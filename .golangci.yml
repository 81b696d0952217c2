version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - funlen
    - gocognit
    - gocritic
    - lll
    - misspell
    - noctx
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    funlen: { lines: 60, statements: 40 }
    gocognit: { min-complexity: 25 }
    lll: { line-length: 120, tab-width: 4 }
    misspell:
      locale: ""
    errcheck:
      # Nothing can be done about a failed write to a terminal, or a failed clean-up after reading.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.RemoveAll]
    # The arrows of docs/architecture.md.
    depguard:
      rules:
        discover:
          files: ["**/discover/**"]
          deny:
            - { pkg: github.com/import-infra/import-infra/mappings, desc: discovery knows nothing of Terraform }
            - { pkg: github.com/import-infra/import-infra/providers, desc: discovery knows no platform }
            - { pkg: github.com/import-infra/import-infra/emit, desc: discovery knows nothing of Terraform }
        providers:
          files: ["**/providers/**"]
          deny:
            - { pkg: github.com/hashicorp/hcl, desc: a source knows nothing of HCL }
            - { pkg: github.com/import-infra/import-infra/emit, desc: a source knows nothing of HCL }
        mappings:
          files: ["**/mappings/**", "!$test"]
          deny:
            - { pkg: net/http, desc: mappings know nothing of HTTP }
            - { pkg: github.com/import-infra/import-infra/discover/rest, desc: mappings know nothing of HTTP }
            - { pkg: github.com/import-infra/import-infra/providers, desc: data flows from providers to mappings }
            - { pkg: github.com/import-infra/import-infra/emit, desc: data flows from mappings to emit }
        model:
          files: ["**/mappings/model/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/import-infra/import-infra/mappings/internal/parallel]
          deny:
            - { pkg: github.com/import-infra/import-infra, desc: the model is a leaf }
        emit:
          files: ["**/emit/**", "!$test"]
          list-mode: lax
          allow: [github.com/import-infra/import-infra/mappings/model]
          deny:
            - { pkg: github.com/import-infra/import-infra, desc: the emitter reads the model alone }
            - { pkg: os, desc: the emitter returns bytes }
        engine:
          files: ["**/mappings/internal/**", "!$test", "!**/mappings/internal/risk/**"]
          deny:
            - { pkg: github.com/import-infra/import-infra/mappings$, desc: the facade is built on its parts }
        writer:
          files: ["!$test", "!**/emit/**", "!**/mappings/model/**"]
          deny:
            - { pkg: github.com/hashicorp/hcl/v2/hclwrite, desc: emit is the only writer of HCL }
        leaves:
          files: ["**/tf/addrs/**", "**/tf/funcs/**", "**/tf/nesting/**"]
          list-mode: lax
          allow:
            - github.com/import-infra/import-infra/mappings/model
            - github.com/import-infra/import-infra/cmd/internal/tf/addrs
            - github.com/import-infra/import-infra/cmd/internal/tf/nesting
          deny:
            - { pkg: github.com/import-infra/import-infra, desc: these parts of tf depend on no other }
        config:
          files: ["**/tf/config/**", "!$test"]
          deny:
            - { pkg: github.com/import-infra/import-infra/cmd/internal/tf/run, desc: reading code runs nothing }
        terraform:
          files: ["**/cmd/internal/tf/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/import-infra/import-infra/mappings/model
            - github.com/import-infra/import-infra/cmd/internal/tf/
            - github.com/import-infra/import-infra/cmd/internal/textfile
            - github.com/import-infra/import-infra/cmd/internal/report/console
          deny:
            - { pkg: github.com/import-infra/import-infra, desc: tf knows no platform and no command }
        commands:
          files: ["**/cmd/**", "!$test", "!**/cmd/internal/bench/**", "!**/cmd/internal/clitest/**"]
          deny:
            - { pkg: github.com/import-infra/import-infra/providers/, desc: commands know no platform's details }
            - { pkg: github.com/import-infra/import-infra/mappings/cloudflare, desc: commands know no platform's details }
            - { pkg: github.com/import-infra/import-infra/mappings/docker, desc: commands know no platform's details }
            - { pkg: github.com/import-infra/import-infra/mappings/aws, desc: commands know no platform's details }
            - { pkg: github.com/import-infra/import-infra/mappings/ovirt, desc: commands know no platform's details }
  exclusions:
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
      # Declarations and table tests are long data, not long logic.
      - linters: [funlen]
        path: (mappings/(cloudflare|docker|aws|ovirt)/.*|_test)\.go

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
