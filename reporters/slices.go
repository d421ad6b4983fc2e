package reporters

type group[K comparable, T any] struct {
	key     K
	members []T
}

// groupBy gathers the items with equal keys. Groups come in the order of their first member.
func groupBy[K comparable, T any](items []T, keyOf func(T) K) []group[K, T] {
	var groups []group[K, T]
	indexes := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		i, known := indexes[key]
		if !known {
			i = len(groups)
			indexes[key] = i
			groups = append(groups, group[K, T]{key: key})
		}
		groups[i].members = append(groups[i].members, item)
	}
	return groups
}

// mapped converts each item. The result is never nil, which JSON would write as null.
func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
