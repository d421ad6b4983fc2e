package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/install"
	"github.com/olmlint/olmlint/internal/target"
)

func renderCommand() *cli.Command {
	return &cli.Command{
		Name: "render", Usage: "print the Deployments and Services as OLM submits them on one target", ArgsUsage: "[INPUT]",
		Flags: slices.Concat(inputFlags(), outputFlags("yaml", "json")), Action: render,
	}
}

func render(c *cli.Context) error {
	targets, err := target.Parse(list(c, "target")...)
	if err != nil {
		return err
	}
	if len(targets) != 1 {
		return fmt.Errorf("render needs exactly one --target, such as openshift:4.16, and got %d", len(targets))
	}
	bundles, err := loadBundles(c)
	if err != nil {
		return err
	}
	switch b := bundles[0]; {
	case len(bundles) > 1:
		return fmt.Errorf("render needs one bundle, and the input has %d; choose with --package and --bundle-version", len(bundles))
	case b.Form <= bundle.Summary:
		return fmt.Errorf("%s: the catalog entry has no Deployments; --pull fetches its bundle image", b.Input)
	case b.CSV == nil:
		return inputFault{fmt.Errorf("%s has no ClusterServiceVersion that can be read; olmlint check says why", b.Input)}
	}
	plan := install.New(bundles[0].CSV, install.GenerationOf(targets[0]))
	var objects []runtime.Object
	for _, d := range plan.Deployments {
		objects = append(objects, d.Submitted)
	}
	for _, service := range plan.Services {
		objects = append(objects, service)
	}
	return emitResult(c, func(w io.Writer) error { return writeObjects(w, objects, c.String("format") == "json") })
}

// writeObjects writes YAML documents or a JSON List, without the empty status that the Go types bring.
func writeObjects(w io.Writer, objects []runtime.Object, asJSON bool) error {
	items := make([]map[string]any, len(objects))
	for i, object := range objects {
		var err error
		if items[i], err = runtime.DefaultUnstructuredConverter.ToUnstructured(object); err != nil {
			return err
		}
		delete(items[i], "status")
	}
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	}
	for _, item := range items {
		text, err := yaml.Marshal(item)
		if err == nil {
			_, err = fmt.Fprintf(w, "---\n%s", text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
