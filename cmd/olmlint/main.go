// Command olmlint checks whether OLM bundles will install, start and upgrade on the clusters that they support.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/olmlint/olmlint/internal/printable"
)

const (
	exitFindings    = 1
	exitCannotRun   = 2
	exitInterrupted = 130
)

// errFindings ends a command with exit status 1. Its report has said why.
var errFindings = errors.New("findings")

// inputFault is a fault of the bundles that keeps a command from its result. It is printed, and gives exit status 1.
type inputFault struct{ error }

func main() {
	relaxCollector()
	// A reader that goes away, such as head, then gives an error from Write instead of killing the process.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// An interrupt cancels the work, which removes its temporary files. A read from a terminal cannot be cancelled.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(2 * time.Second)
		os.Exit(exitInterrupted)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stderr))
}

func run(ctx context.Context, args []string, stderr io.Writer) int {
	app := newApp()
	err := app.RunContext(ctx, normalize(app, args))
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		say(stderr, "interrupted")
		return exitInterrupted
	}
	say(stderr, "%v", err)
	if _, isFault := errors.AsType[inputFault](err); isFault {
		return exitFindings
	}
	return exitCannotRun
}

// say writes one line that is not part of a report.
func say(stderr io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(stderr, "olmlint: "+printable.Line(fmt.Sprintf(format, args...))) // There is nowhere else to complain.
}
