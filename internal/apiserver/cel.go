package apiserver

import (
	"regexp"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"
)

// oldestCELSet is the last set of CEL libraries that every server with validation rules has in full, as far as CRDs can use it.
const oldestCELSet = 27

// mayNeedNewCEL matches a call or the syntax of optional values. Most rules have neither, once the commonest calls are gone.
var (
	commonCELCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(has|size|matches|startsWith|endsWith)\(`) })
	mayNeedNewCEL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w\s*\(|[.\[]\s*\?`) })
)

// CELNeeds returns the N of the first Kubernetes 1.N that takes a valid rule in a new CRD, or 0 if all that know rules do.
// A server takes only the libraries of the release before it, so that it can be rolled back.
func CELNeeds(rule string) int {
	if !mayNeedNewCEL().MatchString(commonCELCall().ReplaceAllString(rule, "")) || celKnows(oldestCELSet, rule) {
		return 0
	}
	newest := int(environment.DefaultCompatibilityVersion().Minor())
	for set := oldestCELSet + 1; set <= newest; set++ {
		if celKnows(set, rule) {
			return set + 1
		}
	}
	return 0
}

func celEnvironment(set int) *cel.Env {
	return environment.MustBaseEnvSet(version.MajorMinor(1, uint(set))).NewExpressionsEnv()
}

// celKnows reports whether a set of libraries has the rule's syntax, macros and functions.
func celKnows(set int, rule string) bool {
	env := celEnvironment(set)
	parsed, issues := env.Parse(rule)
	if issues.Err() != nil {
		return false
	}
	newest := celEnvironment(int(environment.DefaultCompatibilityVersion().Minor()))
	for _, expression := range ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), ast.KindMatcher(ast.CallKind)) {
		call := expression.AsCall()
		name := call.FunctionName()
		if call.IsMemberFunction() && newest.HasFunction(call.Target().AsIdent()+"."+name) { // As in sets.contains(a, b).
			name = call.Target().AsIdent() + "." + name
		}
		if !env.HasFunction(name) {
			return false
		}
	}
	return true
}
