//go:build conformance

package conformance

import "syscall"

// diesWithParent covers the one end that the supervisor cannot handle: being killed.
func diesWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
