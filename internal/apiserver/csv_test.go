package apiserver

import "testing"

func TestCSV(t *testing.T) {
	const (
		install = `install: {spec: {deployments: []}}, `
		hook    = install + `webhookdefinitions: [{admissionReviewVersions: [v1], `
	)
	testFaults(t, CSV, `spec: {$}`, "spec.", []fault{
		{`install: {spec: {deployments: $}}`, `null`, `[]`, "Required install.spec.deployments"},
		{`install: {spec: {deployments: [], permissions: [{rules: [{$}]}]}}`, ``, `verbs: []`, "Required install.spec.permissions[0].rules[0].verbs"},
		{hook + `type: ConversionWebhook, $}]`, ``, `sideEffects: a`, "Required webhookdefinitions[0].sideEffects"},
		{hook + `sideEffects: None, type: $}]`, `Conversion`, `ConversionWebhook`, "NotSupported webhookdefinitions[0].type"},
		{hook + `sideEffects: None, type: ConversionWebhook, containerPort: $}]`, `65536`, `0`, "Invalid webhookdefinitions[0].containerPort"},
		{
			install + `customresourcedefinitions: {owned: [{specDescriptors: [{value: $}]}]}`,
			`1`, `YQ==`, "TypeInvalid customresourcedefinitions.owned[0].specDescriptors[0].value",
		},
	})

	const frame = `spec: {install: {spec: {deployments: [{spec: {selector: {}, template: {spec: {$}}}}]}}}`
	testFaults(t, CSV, frame, "spec.install.spec.deployments[0].spec.template.spec.", []fault{
		{`containers: $`, `null`, `[]`, "Required containers"},
		{`containers: [{env: [{name: a}, {name: $}]}]`, `a`, `b`, "Duplicate containers[0].env[1]"},
		{`containers: [{ports: [{containerPort: 1}, {containerPort: 1, protocol: $}]}]`, `TCP`, `UDP`, "Duplicate containers[0].ports[1]"},
	})
}
