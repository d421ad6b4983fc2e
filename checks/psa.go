package checks

var podSecurityRules = []*rule{}
