name: flamesvg
description: Gate a build's size or a profile on the base branch's, and upload the report.
branding:
  icon: activity
  color: orange

inputs:
  path:
    description: A build to weigh; or a profile, or a folder with a profile for each run.
  budgets:
    description: For a build, its rules, one on each line, such as "total<=+5%".
  fail-above:
    description: For a profile, the growth in percent that fails.
  baseline:
    description: What to compare with. By default it is the base commit's result.
  name:
    description: Names the artifact and the stored result. Each use in a workflow needs its own.
    default: flamesvg
  args:
    description: Options for reading and selecting, and --top, with white space between them.
  report-args:
    description: Options for the HTML report alone, such as --title or --max-bytes.

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        SUBJECT: ${{ inputs.path }}
        GATES: ${{ inputs.budgets }}${{ inputs.fail-above }}
        BASE_BRANCH: ${{ github.base_ref || github.event.merge_group.base_ref || github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" plan

    - id: program
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.program-key }}
    - shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" install
    # Saved now, since a cache that waits for the end of the job is lost when the gate fails.
    - if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.program-key }}

    - id: stored
      if: inputs.path != '' && inputs.baseline == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.work }}/stored
        key: ${{ steps.plan.outputs.base-key }}${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        restore-keys: ${{ steps.plan.outputs.newest-key }}
    - id: judge
      if: inputs.path != ''
      shell: bash
      env:
        SUBJECT: ${{ inputs.path }}
        BUDGETS: ${{ inputs.budgets }}
        FAIL_ABOVE: ${{ inputs.fail-above }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
        REPORT_ARGS: ${{ inputs.report-args }}
        BASE_BRANCH: ${{ steps.plan.outputs.base-branch }}
        STORED_KEY: ${{ steps.stored.outputs.cache-matched-key }}
        WORK: ${{ steps.plan.outputs.work }}
        IS_BASE: ${{ steps.plan.outputs.base-key == steps.plan.outputs.own-key }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" judge
    - if: inputs.path != '' && inputs.baseline == '' && steps.plan.outputs.own-key != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.work }}/stored
        key: ${{ steps.plan.outputs.own-key }}${{ github.sha }}
    - if: inputs.path != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.plan.outputs.work }}/report

    # The gate comes last, so that a failed job has its report.
    - if: inputs.path != ''
      shell: bash
      env:
        STATUS: ${{ steps.judge.outputs.status }}
      run: exit "$STATUS"
