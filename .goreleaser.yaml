version: 2
project_name: olmlint

before:
  hooks:
    - go build -o bin/ ./cmd/olmlint
    - mkdir -p bin/completions
    - sh -c 'bin/olmlint completion bash > bin/completions/olmlint.bash'
    - sh -c 'bin/olmlint completion zsh > bin/completions/_olmlint'
    - sh -c 'bin/olmlint completion fish > bin/completions/olmlint.fish'
    - sh -c 'bin/olmlint completion powershell > bin/completions/olmlint.ps1'

builds:
  - main: ./cmd/olmlint
    env: [CGO_ENABLED=0]
    # make snapshot replaces this line.
    targets: [linux_amd64, linux_arm64, linux_ppc64le, linux_s390x, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    # Without -trimpath, a snapshot reuses what go build has compiled.
    flags: ["-trimpath={{ not .IsSnapshot }}"]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "olmlint_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - src: bin/completions/*
        dst: completions

checksum:
  name_template: checksums.txt

release:
  github:
    owner: olmlint
    name: olmlint
  prerelease: auto
