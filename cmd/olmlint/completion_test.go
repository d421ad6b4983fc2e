package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// Each driver loads the script, and prints what the shell offers at the end of $LINE.
var completionDrivers = map[string][]string{
	"bash": {"bash", "--norc", "-c", `
		eval "$(olmlint completion bash)"
		COMP_LINE=$LINE COMP_POINT=${#LINE} word=${LINE##* } part=${LINE##*[ =:]}
		function=$(complete -p olmlint | sed 's/.*-F \([^ ]*\).*/\1/')
		$function olmlint "$part"
		for reply in "${COMPREPLY[@]}"; do echo "${word%"$part"}$reply"; done`},
	"zsh": {"zsh", "-f", "-c", `
		compdef() { completer=$1 }; compadd() { print -l -- ${(P)2} }; compset() { :; }; _files() { :; }
		eval "$(olmlint completion zsh)"
		words=("${(@s: :)LINE}"); CURRENT=$#words; PREFIX=$words[-1]
		$completer`},
	"fish": {"fish", "--no-config", "-c", `olmlint completion fish | source; complete -C "$LINE"`},
	"powershell": {"pwsh", "-NoProfile", "-Command", `
		olmlint completion powershell | Out-String | Invoke-Expression
		$found = TabExpansion2 $env:LINE $env:LINE.Length
		$found.CompletionMatches | ForEach-Object { $env:LINE.Substring(0, $found.ReplacementIndex).Split(' ')[-1] + $_.CompletionText }`},
}

func TestCompletionInShells(t *testing.T) {
	for _, shell := range shells() {
		t.Run(shell, func(t *testing.T) {
			driver := completionDrivers[shell]
			if _, err := exec.LookPath(driver[0]); err != nil {
				t.Skipf("%s is not on PATH", driver[0])
			}
			for line, want := range map[string]string{
				"olmlint ren":                                      "render",
				"olmlint render --format ":                         "json yaml",
				"olmlint --target openshift:4.16 --fail":           "--fail-on",
				"olmlint bundle --fail-on=n":                       "--fail-on=never --fail-on=note",
				"olmlint explain psa-enforce-v":                    "psa-enforce-violation",
				"olmlint --disable scc-no-match,psa-enforce-viola": "scc-no-match,psa-enforce-violation",
				"olmlint --config ":                                "",
			} {
				command := exec.Command(driver[0], driver[1:]...)
				command.Dir = t.TempDir()
				command.Env = append(command.Environ(), "LINE="+line, "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
				output, err := command.CombinedOutput()
				if got := strings.Join(slices.Sorted(strings.FieldsSeq(string(output))), " "); err != nil || got != want {
					t.Errorf("%q offers %q (error %v), want %q", line, got, err, want)
				}
			}
		})
	}
}

func TestCandidates(t *testing.T) {
	for _, test := range []struct{ line, has, lacks string }{
		{line: "", has: "matrix", lacks: "__complete"},
		{line: "bun", lacks: "bundle"},
		{line: "bundle ", lacks: "validate"},
		{line: "bundle v", has: "validate"},
		{line: "bundle validate --", has: "--image-builder"},
		{line: "bundle --", has: "--fix", lacks: "--image-builder"},
		{line: "--target olmv1 render --", has: "--target", lacks: "--fix"},
		{line: "--package render --", has: "--fix"},
		{line: "--fix ", has: "check"},
		{line: "check ", lacks: "check"},
		{line: "completion ", has: "zsh"},
		{line: "explain scc-no-match ", lacks: "scc-no-match"},
		{line: "--enable=", has: "--enable=scc-no-match"},
		{line: "-- --", lacks: "--fix"},
	} {
		words := strings.Split(test.line, " ")
		got := candidates(newApp(), words[:len(words)-1], words[len(words)-1])
		if test.has != "" && !slices.Contains(got, test.has) || slices.Contains(got, test.lacks) {
			t.Errorf("%q offers %v, want %q and not %q", test.line, got, test.has, test.lacks)
		}
	}
}

func TestOfferedChoicesAreAccepted(t *testing.T) {
	for _, command := range newApp().Commands {
		for _, flag := range command.Flags {
			checked, isString := flag.(*cli.StringFlag)
			if !isString || checked.Action == nil {
				continue
			}
			for _, choice := range flagValues(command, checked.Name, "") {
				if err := checked.Action(nil, choice); err != nil {
					t.Errorf("%s: %v", command.Name, err)
				}
			}
		}
	}
}

func TestCompletionNamesTheShells(t *testing.T) {
	var stderr strings.Builder
	status := run(t.Context(), []string{"completion", "csh"}, &stderr)
	if status != exitCannotRun || !strings.Contains(stderr.String(), "bash, fish, powershell, zsh") {
		t.Errorf("status %d, message %q", status, stderr.String())
	}
}
