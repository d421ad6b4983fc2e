#!/usr/bin/env bash
# Runs olmlint for action.yml: annotations, reports, outputs and the step summary, and then the verdict.
# It keeps to bash 3.2, which macOS has. There, an empty array counts as unset, so -u is off.
set -eo pipefail

olmlint=$DIRECTORY/olmlint
work=$(mktemp -d "$RUNNER_TEMP/olmlint-report.XXXXXX")
summary_limit=$((1024 * 1024)) # GitHub drops a longer summary whole.

# output NAME VALUE takes any text, line breaks too.
output() {
	local delimiter="end-$RANDOM$RANDOM$RANDOM"
	printf '%s<<%s\n%s\n%s\n' "$1" "$delimiter" "$2" "$delimiter" >>"$GITHUB_OUTPUT"
}

# read_lines TEXT sets lines to the lines that are not blank, trimmed.
read_lines() {
	local line
	lines=()
	while IFS=$' \t' read -r line; do
		if [[ -n $line ]]; then lines+=("$line"); fi
	done <<<"${1//$'\r'/}"
}

# absolute PATH prints a form that other Actions can open, which on Windows starts with the drive.
absolute() {
	case $1 in
	/* | [A-Za-z]:[/\\]*) printf '%s' "$1" ;;
	*) printf '%s/%s' "$(pwd -W 2>/dev/null || pwd)" "$1" ;;
	esac
}

# could_not_run STATUS ends the step with what is in $work/stderr, which must not be taken for a command or for markup.
could_not_run() {
	local reason
	reason=$(head -c 4000 "$work/stderr" | tr '\r' '\n')
	printf '## olmlint could not run\n\n    %s\n' "${reason//$'\n'/$'\n'    }" >>"$GITHUB_STEP_SUMMARY"
	reason=${reason//%/%25}
	echo "::error title=olmlint could not run::${reason//$'\n'/%0A}"
	output exit-code "$1"
	exit "$1"
}

# add_report FORMAT FILE
add_report() {
	if [[ -z $2 ]]; then return; fi
	mkdir -p -- "$(dirname -- "$2")" 2>"$work/stderr" || could_not_run 2
	check_flags+=("--report=$1=$2")
}

read_inputs() {
	read_lines "$INPUT_PATHS"
	paths=("${lines[@]}")

	read_lines "${INPUT_TARGETS//[, $'\t']/$'\n'}"
	shared_flags=("${lines[@]/#/--target=}")
	if [[ -n $INPUT_PREVIOUS ]]; then shared_flags+=("--previous=$INPUT_PREVIOUS"); fi
	if [[ -n $INPUT_CONFIG ]]; then shared_flags+=("--config=$INPUT_CONFIG"); fi

	check_flags=("--fail-on=${INPUT_FAIL_ON:-error}" --format=github)
	if [[ -n $INPUT_BASELINE ]]; then check_flags+=("--baseline=$INPUT_BASELINE"); fi
	add_report json "$work/olmlint.json"
	add_report markdown "$work/report.md"
	add_report sarif "$INPUT_SARIF_FILE"
	add_report junit "$INPUT_JUNIT_FILE"
	read_args
}

# The matrix must see the same bundles and rules as the check, so it gets those of the args that it knows.
read_args() {
	local arg matrix_help list=shared
	matrix_help=$("$olmlint" matrix --help)
	read_lines "$INPUT_ARGS"
	for arg in "${lines[@]}"; do
		# Any other line is the value of the flag before it.
		if [[ $arg == -?* ]]; then
			list=check
			if [[ $matrix_help == *"  ${arg%%=*} "* ]]; then list=shared; fi
		fi
		if [[ $list == shared ]]; then shared_flags+=("$arg"); else check_flags+=("$arg"); fi
	done
}

write_outputs() {
	local count
	for count in errors warnings notes suppressed; do
		# In the indented report, only the summary's fields are at this depth.
		output "$count" "$(sed -n "s/^    \"$count\": \([0-9]*\),\{0,1\}\$/\1/p" "$work/olmlint.json")"
	done
	output json-file "$work/olmlint.json"
	if [[ -n $INPUT_SARIF_FILE ]]; then output sarif-file "$(absolute "$INPUT_SARIF_FILE")"; fi
	if [[ -n $INPUT_JUNIT_FILE ]]; then output junit-file "$(absolute "$INPUT_JUNIT_FILE")"; fi
}

# The Markdown report limits its own size, and leaves room for a line about the matrix.
write_summary() {
	local matrix=$work/matrix.md
	if ! "$olmlint" matrix "${shared_flags[@]}" --format=markdown -- "${paths[@]}" >"$matrix"; then
		echo "The target matrix could not be made. The log says why." >"$matrix"
	elif (($(cat "$work/report.md" "$matrix" | wc -c) >= summary_limit)); then
		echo "The target matrix is too large for a step summary. To see it, run olmlint matrix." >"$matrix"
	fi
	{ cat "$work/report.md" && echo && cat "$matrix"; } >>"$GITHUB_STEP_SUMMARY"
}

CDPATH='' cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>"$work/stderr" || could_not_run 2
read_inputs

status=0
"$olmlint" check "${check_flags[@]}" "${shared_flags[@]}" -- "${paths[@]}" 2>"$work/stderr" || status=$?
if ((status > 1)); then could_not_run "$status"; fi
if [[ ! -f $work/olmlint.json ]]; then
	echo "olmlint wrote no report: args must not hold a flag such as --help or --version" >>"$work/stderr"
	could_not_run 2
fi
cat "$work/stderr" >&2
output exit-code "$status"
write_outputs
write_summary
exit "$status"
