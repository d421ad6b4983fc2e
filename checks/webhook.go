package checks

var webhookRules = []*rule{}
