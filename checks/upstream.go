package checks

var fileRules, csvRules, deploymentRules, objectRules, versionRules, optionalRules []*rule

type upstreamVerdicts struct{}
