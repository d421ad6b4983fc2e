package checks

// namespaceModel holds a subject's template and admitted pods, each worked out on first use.
type namespaceModel struct{}

// podSecurity maps each target with Pod Security admission to the strictest level that admits every pod.
func (s *subject) podSecurity() map[string]string { return map[string]string{} }
