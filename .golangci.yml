version: "2"
linters:
  default: standard
  enable: [forbidigo]
  settings:
    forbidigo:
      forbid:
        - pattern: ^filepath\.Abs$
          msg: use samepath.Abs, which takes .. past a link as the system does
  exclusions:
    rules:
      - linters: [forbidigo]
        path: (_test\.go$|^bench/|/samepath/)
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
