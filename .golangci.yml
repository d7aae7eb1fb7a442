version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - revive
    - testifylint
    - unconvert
  settings:
    gocritic:
      disabled-checks: [appendAssign, argOrder, ifElseChain]
  exclusions:
    presets: [std-error-handling]
