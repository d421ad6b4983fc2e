//go:build bench

// Command bench times olmlint beside a baseline in one run, and prints the ratios. docs/performance.md has the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
)

func main() {
	log.SetFlags(0)
	corpus := flag.String("corpus", "", "a `DIR` of PACKAGE/VERSION bundles (default: the one in ../shared)")
	flag.Parse()
	if err := run(*corpus); err != nil {
		log.Fatal(err)
	}
}

func run(corpus string) error {
	dir, err := os.MkdirTemp("", "olmlint-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	build := exec.Command("go", "build", "-tags", "bench", "-o", dir, "./cmd/olmlint", "./bench/baseline")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, output)
	}
	if unpacked, err := exec.Command("../shared/corpus/unpack").Output(); corpus == "" && err == nil {
		corpus = filepath.Join(strings.TrimSpace(string(unpacked)), "operators")
	}
	b := &bench{dir: dir}
	fmt.Printf("%s, %d CPUs; each figure is the median of interleaved runs of whole processes\n", runtime.Version(), runtime.NumCPU())
	if corpus == "" {
		fmt.Println("\nThere is no corpus of real bundles, so nothing is compared with the baseline. Name one with -corpus.")
	} else {
		b.compareWithBaseline(corpus)
	}
	b.measureGrowth()
	b.measureCatalogLookup()
	return b.err
}

// bench remembers the first error, after which its measurements do nothing.
type bench struct {
	dir string
	err error
}

func (b *bench) olmlint(args ...string) []string {
	return append([]string{filepath.Join(b.dir, "olmlint")}, args...)
}

func (b *bench) check(dirs ...string) []string {
	return b.olmlint(append([]string{"--fail-on=never"}, dirs...)...)
}

func (b *bench) baseline(args ...string) []string {
	return append([]string{filepath.Join(b.dir, "baseline")}, args...)
}

func (b *bench) compareWithBaseline(corpus string) {
	newest, bySize := survey(corpus)
	if len(newest) == 0 {
		b.err = fmt.Errorf("%s has no PACKAGE/VERSION/manifests", corpus)
		return
	}
	costs := b.measure(3, b.check(newest...), b.baseline(newest...), b.baseline(append([]string{"-parse"}, newest...)...))
	heading("the newest bundle of each of %d packages", len(newest))
	show(costs, "olmlint", "baseline", "one YAML parse")
	atLeast("times faster in wall time", costs[1].wall/costs[0].wall, 5)
	atLeast("times faster in CPU time", costs[1].cpu/costs[0].cpu, 3)
	fmt.Printf("  %.2f times the CPU time of one parse (long-term goal: 2)\n", costs[0].cpu/costs[2].cpu)

	largest := pick(corpus, "sn-operator/0.19.7", bySize[len(bySize)-1])
	costs = b.measure(9, b.check(largest), b.baseline(largest))
	heading("the largest bundle, %s", strings.TrimPrefix(largest, corpus+"/"))
	show(costs, "olmlint", "baseline")
	atMost("of the baseline's time", costs[0].wall/costs[1].wall, 0.25)
	atMost("MiB", costs[0].mebibytes, 150)

	median := pick(corpus, "ack-ssm-controller/1.5.1", bySize[len(bySize)/2])
	costs = b.measure(41, b.check(median), b.baseline(median))
	heading("a median bundle, %s", strings.TrimPrefix(median, corpus+"/"))
	show(costs, "olmlint", "baseline")
	atMost("of the baseline's time", costs[0].wall/costs[1].wall, 1)
}

// pick prefers the bundle that has this role in the whole public catalog, so that figures from other samples compare.
func pick(corpus, usual, otherwise string) string {
	if _, err := os.Stat(filepath.Join(corpus, usual)); err == nil {
		return filepath.Join(corpus, usual)
	}
	return otherwise
}

// survey lists the newest bundle of each package, by name and by size.
func survey(corpus string) (newest, bySize []string) {
	manifests, _ := filepath.Glob(filepath.Join(corpus, "*", "*", "manifests"))
	version := func(dir string) semver.Version {
		parsed, _ := semver.ParseTolerant(filepath.Base(dir))
		return parsed
	}
	for _, path := range manifests {
		dir, last := filepath.Dir(path), len(newest)-1
		if last < 0 || filepath.Dir(newest[last]) != filepath.Dir(dir) {
			newest = append(newest, dir)
		} else if version(dir).GT(version(newest[last])) {
			newest[last] = dir
		}
	}
	sizes := map[string]int{}
	for _, dir := range newest {
		files, _ := os.ReadDir(filepath.Join(dir, "manifests"))
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				sizes[dir] += int(info.Size())
			}
		}
	}
	return newest, slices.SortedStableFunc(slices.Values(newest), func(a, b string) int { return sizes[a] - sizes[b] })
}

func (b *bench) measureGrowth() {
	for _, growth := range []struct {
		what         string
		small, large shape
	}{
		{"bundles", shape{200, 1, 2}, shape{2000, 1, 2}},
		{"containers in one bundle", shape{1, 500, 1}, shape{1, 5000, 1}},
		{"CRDs in one bundle", shape{1, 1, 200}, shape{1, 1, 2000}},
	} {
		costs := b.measure(5, b.check(b.generateTree(growth.small)), b.check(b.generateTree(growth.large)))
		heading("ten times the %s (generated)", growth.what)
		show(costs, growth.small.String(), growth.large.String())
		atMost("times the time", costs[1].wall/costs[0].wall, 12)
		if growth.small.bundles > 1 {
			atMost("times the memory", costs[1].mebibytes/costs[0].mebibytes, 1.5)
		}
	}
}

func (b *bench) measureCatalogLookup() {
	const packages = 400
	catalog, size := b.generateCatalog(packages)
	costs := b.measure(5, b.olmlint("namespace", catalog, "--package", packageName(packages/2), "--bundle-version", "1.2.0"))
	heading("one package's Namespace from a generated catalog of %d packages, %d MB", packages, size/1e6)
	show(costs, "olmlint")
	atMost("MiB", costs[0].mebibytes, 200)
}
