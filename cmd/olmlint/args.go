package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// normalize puts a command line into the one order that the library reads: the command, its flags, "--", the arguments.
// So flags work anywhere, and the command may be left out.
func normalize(app *cli.App, args []string) []string {
	flags, arguments, literal := splitArgs(app, args)
	command, isNamed := "check", false
	for words := 1; words <= min(len(arguments), 2) && !isNamed; words++ { // "bundle validate" has two.
		if name := strings.Join(arguments[:words], " "); app.Command(name) != nil {
			command, arguments, isNamed = name, arguments[words:], true
		}
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(names, flag) })
	}
	switch {
	case has("--version", "-version", "-v"), !isNamed && slices.Equal(arguments, []string{"version"}):
		return []string{app.Name, "--version"}
	case !isNamed && len(arguments) > 0 && arguments[0] == "help":
		return normalize(app, append(slices.Clone(arguments[1:]), "--help"))
	case has("--help", "-help", "-h") && isNamed:
		return []string{app.Name, command, "--help"}
	case has("--help", "-help", "-h"):
		return []string{app.Name, "--help"}
	case len(flags) > 0 && takesValue(app, flags[len(flags)-1]):
		return []string{app.Name, command, flags[len(flags)-1]} // The library names the missing value.
	}
	return slices.Concat([]string{app.Name, command}, flags, []string{"--"}, arguments, literal)
}

// splitArgs parts the flags with their values, the arguments among them, and the arguments after "--".
func splitArgs(app *cli.App, args []string) (flags, arguments, literal []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return flags, arguments, args[i+1:]
		case !strings.HasPrefix(arg, "-") || arg == "-":
			arguments = append(arguments, arg)
		case takesValue(app, arg) && i+1 < len(args):
			i++
			flags = append(flags, arg+"="+args[i])
		default:
			flags = append(flags, arg)
		}
	}
	return flags, arguments, nil
}

func takesValue(app *cli.App, arg string) bool {
	for _, command := range app.Commands {
		for _, flag := range command.Flags {
			if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
				_, isSwitch := flag.(*cli.BoolFlag)
				return !isSwitch
			}
		}
	}
	return false
}
