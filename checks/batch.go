package checks

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/olmlint/olmlint/internal/bundle"
	"github.com/olmlint/olmlint/internal/input"
	"github.com/olmlint/olmlint/internal/pool"
)

// batch is the bundles of one run, found but not yet loaded.
type batch struct {
	options Options
	loader  *bundle.Loader
	inputs  *input.Set
	// settings has an entry for each of the inputs' sources.
	settings []*settings
	company  company
}

// openBatch does all that can fail before any bundle is checked. The batch must be closed.
func openBatch(ctx context.Context, options Options) (*batch, error) {
	finder, err := newSettingsFinder(options)
	switch {
	case err != nil:
		return nil, err
	case len(options.Inputs) == 0:
		return nil, errors.New("no input was given")
	case options.Upgrades && (options.Previous != "" || options.SharedNamespace):
		return nil, errors.New("--upgrades finds its own pairs of versions, so it cannot go with --previous or --shared-namespace")
	}
	b := &batch{options: options, loader: &bundle.Loader{Pool: pool.New(options.Jobs), KeepSchemas: options.Upgrades || options.Previous != ""}}
	if b.company, err = newCompany(options); err != nil {
		return nil, err
	}
	choice := input.Options{
		Package: options.Package, Version: options.BundleVersion, Channel: options.Channel, Upgrades: options.Upgrades,
		Pull: options.Pull, PlainHTTP: options.PlainHTTP, Timeout: options.Timeout,
	}
	if b.inputs, err = input.Open(ctx, b.loader, options.Inputs, choice); err != nil {
		return nil, err
	}
	b.settings = make([]*settings, len(b.inputs.Sources))
	for i := 0; i < len(b.settings) && err == nil; i++ {
		b.settings[i], err = finder.find(b.inputs.Sources[i].Dir)
	}
	if err == nil && options.Previous != "" {
		err = b.inputs.UpgradeFrom(ctx, options.Previous)
	}
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *batch) close() { b.inputs.Close() }

// trial is one bundle with all that its rules compare it to.
type trial struct {
	*subject
	source   *input.Source
	previous []*subject
	company  company
}

// each calls visit with every bundle and its position, from several goroutines. Only the bundles being visited are in memory.
func (b *batch) each(ctx context.Context, visit func(i int, t *trial)) error {
	if b.options.SharedNamespace {
		return b.eachSharing(ctx, visit)
	}
	return b.eachLoaded(ctx, visit)
}

// eachSharing loads all the bundles first, and visits them in turn, since each one's rules read the others.
func (b *batch) eachSharing(ctx context.Context, visit func(int, *trial)) error {
	trials := make([]*trial, len(b.settings))
	sharing := make([]*subject, len(trials))
	if err := b.eachLoaded(ctx, func(i int, t *trial) { trials[i], sharing[i] = t, t.subject }); err != nil {
		return err
	}
	shared, err := b.company.around(sharing...)
	if err != nil {
		return err
	}
	shared.sharing = sharing
	for i := 0; i < len(trials) && ctx.Err() == nil; i++ {
		trials[i].company = shared
		visit(i, trials[i])
	}
	return ctx.Err()
}

func (b *batch) eachLoaded(ctx context.Context, visit func(int, *trial)) error {
	var mutex sync.Mutex
	failures, done, failed := make([]error, len(b.settings)), 0, false
	b.loader.Pool.Each(len(b.settings), func(i int) {
		mutex.Lock()
		stop := failed
		mutex.Unlock()
		if stop {
			return
		}
		t, err := b.load(ctx, i)
		if err == nil {
			visit(i, t)
		}
		mutex.Lock()
		defer mutex.Unlock()
		failures[i], done, failed = err, done+1, failed || err != nil
		if b.options.Progress != nil {
			b.options.Progress(done, len(failures))
		}
	})
	return cmp.Or(append([]error{ctx.Err()}, failures...)...)
}

func (b *batch) load(ctx context.Context, i int) (*trial, error) {
	source := b.inputs.Sources[i]
	loaded, err := source.Load(ctx)
	if err != nil {
		return nil, err
	}
	t := &trial{subject: newSubject(loaded, b.settings[i]), source: source, company: b.company}
	for _, previous := range source.Previous {
		old, err := previous.Load(ctx)
		if err != nil {
			return nil, err
		}
		past := newSubject(old, b.settings[i])
		past.upgrades.isLinked, t.previous = source.Linked, append(t.previous, past)
	}
	if !b.options.SharedNamespace {
		t.company, err = b.company.around(t.subject)
	}
	return t, err
}
