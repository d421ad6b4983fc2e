//go:build conformance && !linux

package conformance

import "syscall"

// diesWithParent asks for nothing: the parent-death signal is Linux's.
func diesWithParent() *syscall.SysProcAttr { return nil }
