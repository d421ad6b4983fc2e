//go:build bench

// Command baseline is the yardstick of the benchmark. For each bundle directory it does, in one process, what
// operator-framework/api offers: load the bundle, and run the default validators. With -parse it only parses each file once.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
	"go.yaml.in/yaml/v3"
)

func main() {
	onlyParse := flag.Bool("parse", false, "parse each file as YAML, and nothing else")
	flag.Parse()
	for _, dir := range flag.Args() {
		if *onlyParse {
			parse(dir)
		} else if isRefused(dir) {
			fmt.Println(dir)
		}
	}
}

func isRefused(dir string) bool {
	bundle, err := manifests.GetBundleFromDir(dir)
	if err != nil {
		return true
	}
	refused := false
	for _, result := range validation.DefaultBundleValidators.Validate(bundle.ObjectsToValidate()...) {
		refused = refused || result.HasError()
	}
	return refused
}

func parse(dir string) {
	files, _ := filepath.Glob(filepath.Join(dir, "m*", "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		_ = yaml.NewDecoder(bytes.NewReader(data)).Decode(&yaml.Node{}) // Only the time counts.
	}
}
