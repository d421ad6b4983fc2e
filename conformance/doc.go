// Package conformance compares olmlint's verdicts with server-side dry runs on a real kube-apiserver.
//
// Its tests need etcd and kube-apiserver on PATH, and start both on loopback:
//
//	go test -count=1 -tags conformance ./conformance
//
// Inputs are generated. After the package, -seed picks other ones and -scale multiplies their number.
package conformance
