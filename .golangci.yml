version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Nothing useful can be done when a message to the user cannot be written.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - io.WriteString
        # These return a diagnostic so that calls can be chained.
        - (*warpbook/engine/diag.Diagnostic).Notef
        - (*warpbook/engine/diag.Diagnostic).Helpf
        - (*warpbook/engine/diag.List).Addf
        - (*warpbook/engine/diag.List).Errorf
        - (*warpbook/engine/diag.List).Warnf
        - (*warpbook/engine/internal/front/preprocess.Preprocessor).errorf
        - (*warpbook/engine/internal/front/sema.problem).Notef
        - (*warpbook/engine/internal/front/sema.problem).Helpf
        - (*warpbook/engine/internal/front/sema.problem).about
        - (*warpbook/engine/internal/front/sema.problem).once
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,*testing.B,testing.TB" }]
        - name: dot-imports
        - name: error-return
        - name: file-length-limit
          arguments: [{ max: 700 }]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
