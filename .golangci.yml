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
    misspell:
      ignore-rules: [choosen] # ECL spells it so
    gocritic:
      disabled-checks: [appendAssign, argOrder, ifElseChain]
  exclusions:
    presets: [std-error-handling]
