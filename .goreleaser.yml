version: 2
project_name: import-infra

before:
  hooks:
    - go run ./cmd/internal/manual build

builds:
  - main: ./cmd/import-infra
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/import-infra/import-infra/cmd.release={{ .Version }} -X github.com/import-infra/import-infra/cmd.commit={{ .FullCommit }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README.md
      - docs/*
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    description: Turns live infrastructure into Terraform or OpenTofu code
    maintainer: The import-infra authors
    license: Apache-2.0
    section: admin
    contents:
      - { src: LICENSE, dst: /usr/share/doc/import-infra/copyright }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/import-infra.bash, dst: /usr/share/bash-completion/completions/import-infra }
      - { src: build/completions/import-infra.fish, dst: /usr/share/fish/vendor_completions.d/import-infra.fish }
      - { src: build/completions/import-infra.zsh, dst: /usr/share/zsh/vendor-completions/_import-infra, packager: deb }
      - { src: build/completions/import-infra.zsh, dst: /usr/share/zsh/site-functions/_import-infra, packager: rpm }

checksum:
  name_template: checksums.txt

release:
  github: { owner: import-infra, name: import-infra }
  draft: true
