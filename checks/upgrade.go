package checks

var upgradeRules = []*rule{}

// upgradeModel is what the upgrade rules keep with a subject.
type upgradeModel struct {
	// isLinked is set on a previous version if a catalog or a tree gave the edge from it.
	isLinked bool
}
