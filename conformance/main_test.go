//go:build conformance

package conformance

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the generated inputs")
	scale = flag.Int("scale", 1, "multiplies the number of generated inputs")
)

// server is the cluster that all tests share.
var server *client

// clusterVariable hands the cluster's directory to the process that runs the tests.
const clusterVariable = "OLMLINT_CONFORMANCE_CLUSTER"

// TestMain runs the tests in a second process. A panic or a timeout in a test runs no deferred call here,
// so only a process that outlives the tests can be sure to clean up.
func TestMain(m *testing.M) {
	var err error
	if dir := os.Getenv(clusterVariable); dir == "" {
		err = supervise()
	} else if server, err = connect(dir); err == nil {
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(1)
	}
}

func supervise() error {
	runtime.LockOSThread() // Pdeathsig fires when the thread that started a child ends.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	dir, err := os.MkdirTemp("", "olmlint-conformance-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cluster := newCluster(ctx, dir)
	defer cluster.stop()
	if err := cluster.start(); err != nil {
		return err
	}

	tests := exec.CommandContext(cluster.ctx, os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), clusterVariable+"="+dir)
	tests.Stdout, tests.Stderr, tests.SysProcAttr = os.Stdout, os.Stderr, diesWithParent()
	return errors.Join(tests.Run(), context.Cause(cluster.ctx))
}

// random makes a test's choices, which do not depend on what other tests run.
type random struct{ *rand.Rand }

func newRandom() random { return random{rand.New(rand.NewPCG(*seed, 0))} }

func (r random) oneIn(n int) bool { return r.IntN(n) == 0 }

func pick[T any](r random, choices ...T) T { return choices[r.IntN(len(choices))] }
