package main

import (
	"context"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"

	"github.com/olmlint/olmlint/checks"
)

// withProgress runs a job, and shows a bar on a terminal once it has taken long enough to wonder.
func withProgress[Result any](c *cli.Context, options checks.Options, job func(context.Context, checks.Options) (Result, error)) (Result, error) {
	const patience = 500 * time.Millisecond
	var bar *progressbar.ProgressBar
	if start := time.Now(); isTerminal(c.App.ErrWriter) {
		options.Progress = func(done, total int) {
			if bar == nil && done < total && time.Since(start) > patience {
				bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(c.App.ErrWriter), progressbar.OptionShowCount(),
					progressbar.OptionSetDescription("bundles"), progressbar.OptionThrottle(patience/5), progressbar.OptionClearOnFinish())
			}
			if bar != nil {
				_ = bar.Set(done) // A bar that cannot be drawn harms no result.
			}
		}
	}
	result, err := job(c.Context, options)
	if bar != nil {
		_ = bar.Finish()
	}
	return result, err
}
