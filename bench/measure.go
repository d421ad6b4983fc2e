//go:build bench

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is in seconds, and in MiB of peak resident memory.
type cost struct{ wall, cpu, mebibytes float64 }

// measure runs the commands in turn, several times over, so that a slow spell of the machine hits them all.
func (b *bench) measure(rounds int, commands ...[]string) []cost {
	samples := make([][]cost, len(commands))
	for range rounds {
		for i, command := range commands {
			samples[i] = append(samples[i], b.once(command))
		}
	}
	medians := make([]cost, len(commands))
	for i, own := range samples {
		medians[i] = cost{
			median(own, func(c cost) float64 { return c.wall }),
			median(own, func(c cost) float64 { return c.cpu }),
			median(own, func(c cost) float64 { return c.mebibytes }),
		}
	}
	return medians
}

func (b *bench) once(args []string) cost {
	if b.err != nil {
		return cost{}
	}
	var stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		b.err = fmt.Errorf("%s: %w\n%s", filepath.Base(args[0]), err, &stderr)
		return cost{}
	}
	wall, state := time.Since(start), command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // It counts bytes, not KiB.
		peak /= 1024
	}
	return cost{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peak}
}

func median(costs []cost, figure func(cost) float64) float64 {
	figures := make([]float64, len(costs))
	for i, c := range costs {
		figures[i] = figure(c)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}

func heading(format string, args ...any) { fmt.Printf("\n"+format+"\n", args...) }

func show(costs []cost, names ...string) {
	for i, c := range costs {
		fmt.Printf("  %-38s %8.3f s wall %8.3f s CPU %6.0f MiB\n", names[i], c.wall, c.cpu, c.mebibytes)
	}
}

func atLeast(what string, figure, target float64) {
	judge(what, figure, "at least", target, figure >= target)
}

func atMost(what string, figure, target float64) {
	judge(what, figure, "at most", target, figure <= target)
}

func judge(what string, figure float64, bound string, target float64, met bool) {
	fmt.Printf("  %.2f %s (target: %s %g): %s\n", figure, what, bound, target, map[bool]string{true: "met", false: "MISSED"}[met])
}
