package checks

var upgradeRules = []*rule{}
