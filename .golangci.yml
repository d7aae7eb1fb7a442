version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - testifylint
    - unconvert
    - unparam
  settings:
    gocritic:
      disabled-checks: [appendAssign, ifElseChain]
  exclusions:
    presets: [std-error-handling]
