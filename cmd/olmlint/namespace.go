package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/config"
	"github.com/olmlint/olmlint/internal/input"
	"github.com/olmlint/olmlint/internal/namespace"
	"github.com/olmlint/olmlint/internal/target"
)

func namespaceCommand() *cli.Command {
	return &cli.Command{
		Name: "namespace", Usage: "print the Namespace to create for these operators", ArgsUsage: "[INPUT...]", Action: printNamespace,
		Flags: slices.Concat(inputFlags(), outputFlags("yaml", "json"), historyFlags(), []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "call the namespace `NAME`"},
			&cli.BoolFlag{Name: "commands", Usage: "with --live or --previous, print the kubectl commands that update the namespace"},
		}),
	}
}

func printNamespace(c *cli.Context) error {
	request, err := namespaceRequest(c)
	if err != nil {
		return err
	}
	proposal, err := namespace.Propose(request)
	if _, isFault := errors.AsType[namespace.Fault](err); isFault {
		return inputFault{err}
	} else if err != nil {
		return err
	}
	for _, notice := range proposal.Notices {
		say(c.App.ErrWriter, "%s", notice)
	}
	if c.Bool("commands") {
		return printCommands(c, proposal)
	}
	return emitResult(c, func(w io.Writer) error { return writeManifest(w, proposal.Manifest(), c.String("format") == "json") })
}

func namespaceRequest(c *cli.Context) (r namespace.Request, err error) {
	switch r.Name = c.String("name"); {
	case c.Bool("commands") && c.String("live") == "" && c.String("previous") == "":
		return r, errors.New("--commands needs --live or --previous, to know what the namespace has now")
	case c.Bool("commands") && c.IsSet("format"):
		return r, errors.New("--commands prints lines for a shell, so it cannot go with --format")
	}
	if r.Export, err = namespace.ReadExport(c.String("live"), c.App.Reader); err != nil {
		return r, err
	}
	set, err := input.Open(c.Context, newLoader(c), inputsOf(c), choiceOf(c))
	if err != nil {
		return r, err
	}
	defer set.Close()
	if r.Targets, err = namedTargets(c, set.Sources[0].Dir); err == nil && c.String("previous") != "" {
		err = set.UpgradeFrom(c.Context, c.String("previous"))
	}
	if err != nil {
		return r, err
	}
	var previous []*input.Source
	for _, source := range set.Sources {
		previous = append(previous, source.Previous...)
	}
	if r.Bundles, err = input.Load(c.Context, set.Sources); err == nil {
		r.Previous, err = input.Load(c.Context, previous)
	}
	return r, err
}

// namedTargets are those of the flag, or else of the config that applies to a directory.
func namedTargets(c *cli.Context, dir string) ([]target.Target, error) {
	path := c.String("config")
	if path == "" {
		path = config.Find(cmp.Or(dir, "."))
	}
	if c.IsSet("target") || path == "" {
		return target.Parse(list(c, "target")...)
	}
	var ids []string
	for _, rule := range checks.Rules() {
		ids = append(ids, rule.ID)
	}
	loaded, err := config.Load(path, ids)
	if err != nil {
		return nil, err
	}
	return loaded.Targets, nil
}

func printCommands(c *cli.Context, proposal *namespace.Proposal) error {
	commands := proposal.Commands()
	if len(commands) == 0 {
		say(c.App.ErrWriter, "namespace %q needs no change", proposal.Name)
	}
	return emitResult(c, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(append(commands, ""), "\n"))
		return err
	})
}

func writeManifest(w io.Writer, manifest namespace.Manifest, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(manifest)
	}
	text, err := yaml.Marshal(manifest)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
