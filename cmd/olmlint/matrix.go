package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
	"github.com/olmlint/olmlint/reporters"
)

func matrixCommand() *cli.Command {
	return &cli.Command{
		Name: "matrix", Usage: "show on which clusters a bundle works, and why it fails on the others", ArgsUsage: "[INPUT...]",
		Flags: slices.Concat(inputFlags(), outputFlags("text", "markdown", "json"), ruleFlags(), historyFlags(), []cli.Flag{colorFlag()}),
		Action: func(c *cli.Context) error {
			options, err := optionsOf(c)
			if err != nil {
				return err
			}
			matrices, err := withProgress(c, options, checks.Matrices)
			if err != nil {
				return err
			}
			return emitResult(c, func(w io.Writer) error {
				return reporters.WriteMatrix(w, reporters.Format(c.String("format")), matrices, styleOf(c, c.String("output")))
			})
		},
	}
}
