package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

const (
	databaseLabel  = "operators.operatorframework.io.index.database.v1"
	configsLabel   = "operators.operatorframework.io.index.configs.v1"
	packageLabel   = "operators.operatorframework.io.bundle.package.v1"
	manifestsLabel = "operators.operatorframework.io.bundle.manifests.v1"

	usualConfigsDir = "configs"
)

// unpacker turns one image into a bundle or a catalog.
type unpacker struct {
	flattener
	layers []layer
	spool  *spool
}

// unpack tells the kinds of image apart by label, in the order that opm does.
func unpack(ctx context.Context, img v1.Image) (*Image, error) {
	config, err := img.ConfigFile()
	if err != nil {
		return nil, fmt.Errorf("cannot read the image's config: %w", err)
	}
	labels := config.Config.Labels
	if _, ok := labels[databaseLabel]; ok {
		return nil, errors.New("this is a SQLite catalog, which olmlint cannot read: " +
			"convert it to a file-based catalog with `opm migrate`")
	}
	u := unpacker{flattener: flattener{root: newDir(), unpacked: meter{ctx: ctx, of: "image", limit: MaxImageBytes}}}
	if u.layers, err = layersOf(img, config); err != nil {
		return nil, err
	}
	var result *Image
	if dir, ok := labels[configsLabel]; ok {
		result, err = u.labelledCatalog(cmp.Or(dir, usualConfigsDir))
	} else {
		result, err = u.bundleOrUnlabelled(labels)
	}
	if err != nil {
		_ = u.spool.Close()
	}
	return result, err
}

func (u *unpacker) labelledCatalog(label string) (*Image, error) {
	dir, err := cleanPath(label)
	if err != nil {
		return nil, fmt.Errorf("label %s: %w", configsLabel, err)
	}
	if err := u.keepOnDisk(); err != nil {
		return nil, err
	}
	if err := u.flatten([]string{dir}); err != nil {
		return nil, err
	}
	if !u.hasDir(dir) {
		return nil, fmt.Errorf("the catalog image has no folder %q, which its label %s names", label, configsLabel)
	}
	return u.catalog(dir)
}

func (u *unpacker) bundleOrUnlabelled(labels map[string]string) (*Image, error) {
	dirs, err := bundleDirs(labels[manifestsLabel])
	if err != nil {
		return nil, fmt.Errorf("label %s: %w", manifestsLabel, err)
	}
	_, labelled := labels[packageLabel]
	if labelled {
		u.unpacked.limit = MaxBundleImageBytes
	}
	u.save, u.kept = saveInMemory, bundleQuota
	if err := u.flatten(dirs); err != nil {
		return nil, err
	}
	switch {
	case slices.ContainsFunc(dirs, u.hasDir):
		return u.bundle(dirs)
	case labelled:
		return nil, errors.New("the bundle image has no manifests/ or metadata/ folder")
	case u.hasDir(usualConfigsDir):
		if err := u.keepOnDisk(); err != nil {
			return nil, err
		}
		return u.catalog(usualConfigsDir)
	}
	return nil, errors.New("neither a bundle nor a catalog: the image has none of their labels and no " +
		"manifests/, metadata/ or configs/ folder (is it the operator's own image?)")
}

// bundleDirs lists the folders of a bundle, none of them inside another.
func bundleDirs(manifests string) ([]string, error) {
	custom, err := cleanPath(cmp.Or(manifests, "manifests"))
	dirs := []string{"manifests", "metadata"}
	switch {
	case custom == ".":
		dirs = []string{custom}
	case !within(custom, dirs[0]) && !within(custom, dirs[1]):
		dirs = append(dirs, custom)
	}
	return dirs, err
}

func (u *unpacker) keepOnDisk() (err error) {
	u.spool, err = newSpool()
	u.save, u.kept = u.spool.save, catalogQuota
	return err
}

func (u *unpacker) flatten(wanted []string) error {
	u.wanted = wanted
	for index, l := range u.layers {
		if err := u.addLayer(index, l); err != nil {
			return layerError(index, err)
		}
	}
	return nil
}

func (u *unpacker) hasDir(name string) bool { return u.root.resolve(u.root, name).isDir() }

func (u *unpacker) bundle(dirs []string) (*Image, error) {
	root, err := u.extract(dirs, bundleQuota)
	if err != nil {
		return nil, err
	}
	return &Image{FS: treeFS{root}}, nil
}

func (u *unpacker) catalog(dir string) (*Image, error) {
	root, err := u.extract([]string{dir}, catalogQuota)
	if err != nil {
		return nil, err
	}
	img := &Image{Catalog: true, FS: treeFS{root.find(dir)}, spool: u.spool}
	if dir != "." {
		img.Dir = dir
	}
	return img, nil
}

// extract returns a tree that holds those of dirs that exist, and nothing else.
func (u *unpacker) extract(dirs []string, limit quota) (*node, error) {
	chosen := selection{from: &u.flattener, visible: limit, unsaved: map[int]map[int]*body{}}
	root := newDir()
	for _, name := range dirs {
		dir := u.root.resolve(u.root, name)
		if !dir.isDir() {
			continue
		}
		copied, err := chosen.copyDir(dir)
		if err != nil {
			return nil, err
		}
		if name == "." {
			root = copied
		} else {
			root.put(name, copied)
		}
	}
	return root, chosen.saveRest(u.layers)
}
