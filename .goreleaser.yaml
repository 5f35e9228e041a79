version: 2
project_name: mcpscript

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/mcpscript completion $shell > completions/mcpscript.$shell || exit; done'

builds:
  - main: ./cmd/mcpscript
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    mod_timestamp: "{{ .CommitTimestamp }}"
    ldflags:
      - -s -w
      - -X github.com/mcpscript/mcpscript/internal/cli.releaseVersion={{ .Version }}
      - -X github.com/mcpscript/mcpscript/internal/cli.releaseCommit={{ .FullCommit }}
    hooks:
      post: node npm/pack.mjs dist/npm {{ .Version }} {{ .Os }} {{ .Arch }} "{{ .Path }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CONTRIBUTING.md, docs/*, completions/*]

nfpms:
  - formats: [deb]
    description: Serves Starlark and Lua scripts as an MCP server.
    maintainer: The mcpscript authors
    license: MIT
    section: devel
    contents:
      - { src: completions/mcpscript.bash, dst: /usr/share/bash-completion/completions/mcpscript }
      - { src: completions/mcpscript.zsh, dst: /usr/share/zsh/vendor-completions/_mcpscript }
      - { src: completions/mcpscript.fish, dst: /usr/share/fish/vendor_completions.d/mcpscript.fish }
      - { src: LICENSE, dst: /usr/share/doc/mcpscript/copyright }

checksum:
  name_template: checksums.txt
  extra_files: [glob: dist/npm/*.tgz]

release:
  extra_files: [glob: dist/npm/*.tgz]

changelog:
  disable: true
