name: olmlint
description: Check whether an OLM bundle will install, start and upgrade, without a cluster.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Bundles, trees, catalogs or images, one on each line. The default is ./bundle, else the working directory.
  targets:
    description: Clusters to check against, such as openshift:4.12-4.18, with blanks, commas or line breaks between them.
  previous:
    description: The bundle, catalog or image that holds the version being upgraded from.
  config:
    description: The settings file. The default is the nearest .olmlint.yaml.
  baseline:
    description: A file from --write-baseline, whose findings are left out.
  fail-on:
    description: The least severity that fails the step. One of error, warning, note and never.
    default: error
  sarif-file:
    description: Write a SARIF report to this file.
  junit-file:
    description: Write a JUnit report to this file.
  args:
    description: Further arguments for olmlint check, one on each line, such as --disable=psa-label-sync.
  working-directory:
    description: The directory that olmlint runs in, and that the other paths start from.
    default: .

outputs:
  exit-code:
    description: 0 if the check passed, 1 for findings at or above fail-on, 2 if olmlint could not run.
    value: ${{ steps.lint.outputs.exit-code }}
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.lint.outputs.notes }}
  suppressed:
    description: The number of findings that a suppression or the baseline left out.
    value: ${{ steps.lint.outputs.suppressed }}
  json-file:
    description: The absolute path of the JSON report.
    value: ${{ steps.lint.outputs.json-file }}
  sarif-file:
    description: The absolute path of the SARIF report, if one was written.
    value: ${{ steps.lint.outputs.sarif-file }}
  junit-file:
    description: The absolute path of the JUnit report, if one was written.
    value: ${{ steps.lint.outputs.junit-file }}

runs:
  using: composite
  steps:
    - id: plan
      name: Look for a build of olmlint
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/plan.sh"

    - id: restore
      if: steps.plan.outputs.built != 'true'
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.directory }}

    # setup-go changes PATH for the rest of the job, so it runs only where no Go can fetch a toolchain.
    - if: steps.restore.outcome == 'success' && steps.restore.outputs.cache-hit != 'true' && steps.plan.outputs.has-go != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ steps.plan.outputs.go-mod }}
        cache: false

    - id: build
      name: Build olmlint
      if: steps.restore.outcome == 'success' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        DIRECTORY: ${{ steps.plan.outputs.directory }}
        VERSION: ${{ steps.plan.outputs.version }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"

    # Saved now, since actions/cache saves nothing from a job that findings have failed.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.directory }}

    - id: lint
      name: Run olmlint
      shell: bash
      env:
        DIRECTORY: ${{ steps.plan.outputs.directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_PREVIOUS: ${{ inputs.previous }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_JUNIT_FILE: ${{ inputs.junit-file }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/lint.sh"
