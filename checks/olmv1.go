package checks

var olmV1Rules = []*rule{}
