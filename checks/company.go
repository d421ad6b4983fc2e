package checks

import "github.com/olmlint/olmlint/internal/namespace"

// company is what shares a bundle's namespace: its past on the cluster, and the other operators in it.
type company struct {
	// sharing holds every bundle of a shared namespace in the inputs' order, the one under check included. Else it is nil.
	sharing []*subject
	// export holds the Namespaces of Options.Live, and live is the one that the bundle goes into.
	export *namespace.Export
	live   *namespace.Live
}

// newCompany reads what the options say about the namespace, once for a run.
func newCompany(options Options) (company, error) {
	export, err := namespace.ReadExport(options.Live, options.Stdin)
	return company{export: export}, err
}

// around chooses the live namespace for the bundles that go into it.
func (c company) around(subjects ...*subject) (company, error) {
	if c.export == nil {
		return c, nil
	}
	var err error
	c.live, err = c.export.Choose(namespace.SuggestedNames(tenantsOf(subjects))...)
	return c, err
}

// calls reports whether the run is one for the rules of an occasion.
func (c company) calls(when occasion) bool {
	return when == always || when == inSharedNamespace && c.sharing != nil || when == withLive && c.live != nil
}

// neighbours is the operators of a shared namespace, with what has been worked out about them so far.
func (c company) neighbours() *namespace.Group {
	model := &c.sharing[0].namespaces
	if model.groupOf != &c.sharing[0] {
		model.group, model.groupOf = namespace.NewGroup(tenantsOf(c.sharing)), &c.sharing[0]
	}
	return model.group
}

func tenantsOf(subjects []*subject) []*namespace.Operator {
	tenants := make([]*namespace.Operator, len(subjects))
	for i, s := range subjects {
		tenants[i] = s.tenant()
	}
	return tenants
}
