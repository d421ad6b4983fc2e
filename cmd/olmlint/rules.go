package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/internal/nearest"
	"github.com/olmlint/olmlint/reporters"
)

func rulesCommand() *cli.Command {
	return &cli.Command{
		Name: "rules", Usage: "list the rules", Flags: append(outputFlags("text", "markdown", "json"), colorFlag()),
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return errors.New("rules takes no arguments; olmlint explain RULE describes one rule")
			}
			return emitResult(c, func(w io.Writer) error {
				return reporters.WriteRules(w, reporters.Format(c.String("format")), checks.Rules(), styleOf(c, c.String("output")))
			})
		},
	}
}

func explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", Usage: "give a rule's cause, effect and fix", ArgsUsage: "RULE", Flags: []cli.Flag{colorFlag()},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return errors.New("explain takes one rule id; olmlint rules lists them")
			}
			var ids []string
			for _, rule := range checks.Rules() {
				if rule.ID == c.Args().First() {
					return emitResult(c, func(w io.Writer) error { return reporters.Explain(w, rule, styleOf(c, "")) })
				}
				ids = append(ids, rule.ID)
			}
			return fmt.Errorf("no rule is called %q%s", c.Args().First(), nearest.Hint(c.Args().First(), ids))
		},
	}
}
