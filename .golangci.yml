version: "2"
run:
  build-tags: [e2e, matrix, bench]
linters:
  default: standard
  enable: [errorlint, lll, misspell, unconvert]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    staticcheck:
      dot-import-whitelist: [cuda_configure/go/e2e/harness]
    errcheck:
      # These return their receiver, for chaining.
      exclude-functions:
        - (*cuda_configure/go/internal/base/diag.Diagnostic).Because
        - (*cuda_configure/go/internal/base/diag.Diagnostic).WithFix
        - (*cuda_configure/go/internal/base/diag.Diagnostic).OnlyFor
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
