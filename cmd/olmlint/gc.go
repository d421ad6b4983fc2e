package main

import "os"

// ballast is never touched, so it takes no real memory. It counts as live heap, which lets that much garbage pile up
// between collections. Parsing makes garbage fast while little stays alive, so the collector would else run all the time.
var ballast []byte //nolint:unused // Being there is its use.

func relaxCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
}
