package main

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func namespaceCommand() *cli.Command {
	return &cli.Command{
		Name: "namespace", Usage: "print the Namespace to create for these operators", ArgsUsage: "[INPUT...]", Hidden: true,
		Flags: slices.Concat(inputFlags(), outputFlags("yaml", "json"), historyFlags(), []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "call the namespace `NAME`"},
			&cli.BoolFlag{Name: "commands", Usage: "with --live or --previous, print the kubectl commands that update the namespace"},
		}),
	}
}
