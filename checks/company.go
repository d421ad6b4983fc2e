package checks

// company is what shares a bundle's namespace: its past on the cluster, and the other operators in it.
type company struct {
	// sharing holds every bundle of a shared namespace in the inputs' order, the one under check included. Else it is nil.
	sharing []*subject
}

// newCompany reads what the options say about the namespace, once for a run.
func newCompany(Options) (company, error) { return company{}, nil }

// calls reports whether the run is one for the rules of an occasion.
func (c company) calls(when occasion) bool {
	return when == always || when == inSharedNamespace && c.sharing != nil
}
