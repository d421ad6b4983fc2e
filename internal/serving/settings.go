package serving

import (
	"slices"
	"strings"
	"unicode"

	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/source"
)

// setting is a flag or an environment variable with a literal value.
type setting struct {
	// name has only lower-case letters and digits, so that --webhook.certDir and WEBHOOK_CERT_DIR are alike.
	name, value string
	at          source.Place
}

func (s setting) nameHas(parts ...string) bool { return containsAny(s.name, parts...) }

func (s setting) nameEnds(ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(s.name, end) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// settingsOf reads a container's environment and command line. A later setting replaces an earlier one of its name.
// Arguments that are shell scripts come back unread.
func settingsOf(c install.Container) (settings []setting, scripts []string) {
	position, env := map[string]int{}, map[string]string{}
	add := func(name, value string, at source.Place) {
		s := setting{plainName(name), value, at}
		if i, repeated := position[s.name]; repeated {
			settings[i] = s
		} else {
			position[s.name], settings = len(settings), append(settings, s)
		}
	}
	for i, variable := range c.Env {
		if variable.ValueFrom == nil {
			env[variable.Name] = expand(variable.Value, env)
			add(variable.Name, env[variable.Name], c.At.Field("env").Item(i).Field("value"))
		}
	}
	openFlag := ""
	read := func(arguments []string, at source.Place) {
		for i, argument := range arguments {
			if argument = expand(argument, env); strings.ContainsAny(strings.TrimSpace(argument), ";&|<>`\n") {
				scripts, openFlag = append(scripts, argument), ""
				continue
			}
			for word := range strings.FieldsSeq(argument) {
				name, value, hasValue := strings.Cut(word, "=")
				switch isFlag := strings.HasPrefix(word, "-"); {
				case isFlag && !hasValue:
					openFlag = word
					continue
				case isFlag:
					add(name, strings.Trim(value, `"'`), at.Item(i))
				case openFlag != "":
					add(openFlag, strings.Trim(word, `"'`), at.Item(i))
				}
				openFlag = ""
			}
		}
	}
	read(c.Command, c.At.Field("command"))
	read(c.Args, c.At.Field("args"))
	return settings, scripts
}

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// expand fills in $(NAME) as the kubelet does. It stops at a length that no path has, since variables that
// repeat each other grow without bound.
func expand(text string, env map[string]string) string {
	const longestPath = 4096
	var done strings.Builder
	for done.Len() < longestPath {
		before, rest, _ := strings.Cut(text, "$(")
		name, after, closed := strings.Cut(rest, ")")
		if !closed {
			break
		}
		value, known := env[name]
		if !known || len(value) > longestPath || strings.HasSuffix(before, "$") {
			value = "$(" + name + ")"
		}
		done.WriteString(before + value)
		text = after
	}
	return done.String() + text
}
