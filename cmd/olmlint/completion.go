package main

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
)

// completionScripts ask the hidden command for candidates, so they never go out of date. With none, they offer files.
var completionScripts = map[string]string{
	"bash": `_olmlint() {
	# COMP_WORDS is also split at = and :, so the words come from the line. bash replaces only $2, the last part.
	local line=${COMP_LINE:0:COMP_POINT} words candidate
	local word=${line##*[[:space:]]}
	IFS=$' \t' read -ra words <<<"${line%"$word"}"
	COMPREPLY=()
	while IFS= read -r candidate; do
		COMPREPLY+=("${candidate#"${word%"$2"}"}")
	done < <("${1/#\~/$HOME}" __complete "--word=$word" -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _olmlint olmlint
`,
	"zsh": `#compdef olmlint
_olmlint() {
	local -a candidates
	candidates=(${(f)"$(${~words[1]} __complete "--word=$PREFIX" -- "${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
	if (( $#candidates )); then
		compadd -a candidates
	else
		compset -P '--[^=]##='
		_files
	fi
}
if [[ $funcstack[1] == _olmlint ]]; then _olmlint "$@"; else compdef _olmlint olmlint; fi
`,
	"fish": `function __olmlint_candidates
	set -l words (commandline -opc)
	set -l word (commandline -ct)
	set -l program $words[1]
	set -e words[1]
	set -g __olmlint_found ($program __complete "--word=$word" -- $words 2>/dev/null)
	set -q __olmlint_found[1]
end
complete -c olmlint -n __olmlint_candidates -f -a '$__olmlint_found'
`,
	"powershell": `Register-ArgumentCompleter -Native -CommandName olmlint -ScriptBlock {
	param($word, $command, $cursor)
	$program, $words = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
	& $program __complete "--word=$word" '--' $words 2>$null | ForEach-Object {
		[System.Management.Automation.CompletionResult]::new($_)
	}
}
`,
}

func shells() []string { return slices.Sorted(maps.Keys(completionScripts)) }

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the script that completes olmlint in a shell", ArgsUsage: strings.Join(shells(), "|"),
		Action: func(c *cli.Context) error {
			script, known := completionScripts[c.Args().First()]
			if !known || c.NArg() != 1 {
				return errors.New("completion takes one of " + strings.Join(shells(), ", "))
			}
			return emitText(c, script)
		},
	}
}

// candidatesCommand prints what --word could become, after the words that are its arguments.
func candidatesCommand() *cli.Command {
	return &cli.Command{
		Name: "__complete", Hidden: true, Flags: []cli.Flag{&cli.StringFlag{Name: "word"}},
		Action: func(c *cli.Context) error {
			var text strings.Builder
			for _, candidate := range candidates(c.App, c.Args().Slice(), c.String("word")) {
				if strings.HasPrefix(candidate, c.String("word")) {
					text.WriteString(candidate + "\n")
				}
			}
			return emitText(c, text.String())
		},
	}
}

func emitText(c *cli.Context, text string) error {
	return emitResult(c, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func candidates(app *cli.App, before []string, word string) []string {
	if slices.Contains(before, "--") {
		return nil
	}
	flags, arguments, _ := splitArgs(app, before)
	command := commandOf(app, arguments)
	flag, value, hasValue := strings.Cut(word, "=")
	switch {
	case len(flags) > 0 && takesValue(app, flags[len(flags)-1]):
		return flagValues(command, flags[len(flags)-1], word)
	case strings.HasPrefix(word, "-") && hasValue:
		return prefixed(flag+"=", flagValues(command, flag, value))
	case strings.HasPrefix(word, "-"):
		return flagNames(command)
	case slices.Equal(arguments, []string{"explain"}):
		return ruleIDs()
	case slices.Equal(arguments, []string{"completion"}):
		return shells()
	}
	return commandWords(app, arguments, word)
}

func commandOf(app *cli.App, arguments []string) *cli.Command {
	for _, command := range app.VisibleCommands() {
		if name := strings.Fields(command.Name); slices.Equal(name, arguments[:min(len(name), len(arguments))]) {
			return command
		}
	}
	return app.Command("check")
}

// commandWords gives the next word of each command that starts with the arguments.
func commandWords(app *cli.App, arguments []string, word string) []string {
	var words []string
	for _, command := range app.VisibleCommands() {
		name := strings.Fields(command.Name)
		// "bundle" is far more often an input than the start of "bundle validate", so the rest must be asked for.
		if len(name) == len(arguments)+1 && slices.Equal(name[:len(arguments)], arguments) && (len(name) == 1 || word != "") {
			words = append(words, name[len(arguments)])
		}
	}
	return words
}

func flagNames(command *cli.Command) []string {
	names := []string{"--help"}
	for _, flag := range command.VisibleFlags() {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func flagValues(command *cli.Command, flag, typed string) []string {
	name := strings.TrimLeft(flag, "-")
	for _, known := range command.Flags {
		if !slices.Contains(known.Names(), name) {
			continue
		}
		if name == "enable" || name == "disable" {
			return prefixed(typed[:strings.LastIndex(typed, ",")+1], ruleIDs())
		}
		// A flag that checks its value ends its usage with the choices.
		if checked, isString := known.(*cli.StringFlag); isString && checked.Action != nil {
			_, choices, _ := strings.Cut(checked.Usage, ": ")
			return strings.Split(choices, ", ")
		}
	}
	return nil
}

func ruleIDs() []string {
	var ids []string
	for _, rule := range checks.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func prefixed(prefix string, words []string) []string {
	var joined []string
	for _, word := range words {
		joined = append(joined, prefix+word)
	}
	return joined
}
