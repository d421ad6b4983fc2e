package apiserver

import "testing"

func TestWebhook(t *testing.T) {
	const (
		versions   = `admissionReviewVersions: [v1], `
		validating = `type: ValidatingAdmissionWebhook, sideEffects: None, ` + versions
	)
	testFaults(t, Webhook, `{$}`, "", []fault{
		{versions + `type: $`, `MutatingAdmissionWebhook`, `ConversionWebhook`, "Required sideEffects"},
		{versions + `type: ValidatingAdmissionWebhook, sideEffects: $`, `Some`, `NoneOnDryRun`, "NotSupported sideEffects"},
		{versions + `type: $, sideEffects: None, reinvocationPolicy: a`, `MutatingAdmissionWebhook`, `ValidatingAdmissionWebhook`, "NotSupported reinvocationPolicy"},
		{`type: $`, `ConversionWebhook`, `Unknown`, "Required admissionReviewVersions"},
		{`type: ConversionWebhook, admissionReviewVersions: [v1alpha1, $]`, ``, `v1beta1`, "Invalid admissionReviewVersions"},
		{`type: ConversionWebhook, admissionReviewVersions: [v1, $]`, `v1`, `v2`, "Invalid admissionReviewVersions[1]"},
		{validating + `webhookPath: $`, `validate`, `/validate/`, "Invalid webhookPath"},
		{validating + `timeoutSeconds: $`, `31`, `30`, "Invalid timeoutSeconds"},
		{validating + `failurePolicy: $`, `fail`, `Fail`, "NotSupported failurePolicy"},
		{validating + `objectSelector: {matchExpressions: [{key: a, operator: In, values: [$]}]}`, ``, `a b`, "Required objectSelector.matchExpressions[0].values"},
	})

	const (
		versioned = `apiGroups: [""], apiVersions: [v1], `
		creating  = versioned + `operations: [CREATE], `
	)
	testFaults(t, Webhook, `{`+validating+`rules: [{$}]}`, "rules[0].", []fault{
		{versioned + `resources: [a], operations: [$]`, `PATCH`, `CONNECT`, "NotSupported operations[0]"},
		{versioned + `resources: [a], operations: ["*", $]`, `CREATE`, ``, "Invalid operations"},
		{creating + `resources: [$]`, ``, `a`, "Required resources"},
		{creating + `resources: [$, a/b]`, `"*/*"`, `"*"`, "Invalid resources"},
		{creating + `resources: [$]`, `"a/*", a/b`, `a/b, "a/*"`, "Invalid resources[1]"},
		{creating + `resources: [$]`, `"*", a`, `a, "*"`, "Invalid resources"},
		{creating + `resources: [a], scope: $`, `All`, `"*"`, "NotSupported scope"},
	})
}
