package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/internal/atomicfile"
	"github.com/olmlint/olmlint/internal/config"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a short " + config.FileName + " in the current directory",
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return errors.New("init takes no arguments")
			}
			if _, err := os.Lstat(config.FileName); err == nil {
				return fmt.Errorf("%s exists already, and was left as it is", config.FileName)
			}
			if err := emit(c, atomicfile.File{Path: config.FileName, Data: []byte(config.Starter)}); err != nil {
				return err
			}
			say(c.App.ErrWriter, "wrote %s", config.FileName)
			return nil
		},
	}
}
