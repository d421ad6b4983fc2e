package bundle

import (
	"slices"

	"github.com/olmlint/olmlint/internal/apiserver"
	"github.com/olmlint/olmlint/internal/source"
)

// CELNeed is the validation rule of a CRD that needs the newest Kubernetes.
type CELNeed struct {
	// KubernetesMinor is the N of 1.N, or 0 if no rule needs more than the first release with rules.
	KubernetesMinor int
	// path holds the position of each node from the root down, since a place would tie the CRD to one file.
	path []int
}

// In is the place of the rule in one of the files that hold the CRD.
func (n CELNeed) In(object *Object) source.Place {
	at := object.At
	for _, i := range n.path {
		at = at.Child(i)
	}
	return at
}

type celSearch struct {
	newest CELNeed
	seen   map[string]bool
	path   []int
}

func newestCELNeed(root *source.Node) CELNeed {
	search := celSearch{seen: map[string]bool{}}
	search.visit(root, "", "")
	return search.newest
}

// visit takes the node's own key, and that of the nearest map entry above it.
func (s *celSearch) visit(n *source.Node, key, keyAbove string) {
	if n.Kind == source.String && key == "rule" && keyAbove == "x-kubernetes-validations" && !s.seen[n.Value] {
		s.seen[n.Value] = true
		if minor := apiserver.CELNeeds(n.Value); minor > s.newest.KubernetesMinor {
			s.newest = CELNeed{minor, slices.Clone(s.path)}
		}
	}
	s.path = append(s.path, 0)
	for i := range n.Children {
		if n.Kind == source.List {
			s.path[len(s.path)-1] = i
			s.visit(&n.Children[i], key, keyAbove)
		} else if i%2 == 1 {
			s.path[len(s.path)-1] = i / 2
			s.visit(&n.Children[i], n.Children[i-1].Value, key)
		}
	}
	s.path = s.path[:len(s.path)-1]
}
