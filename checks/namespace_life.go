package checks

var namespaceLifeRules = []*rule{}
