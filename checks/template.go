package checks

var templateRules = []*rule{}
