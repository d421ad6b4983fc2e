//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters where root, as in a container, mends a user's checkout. Others may not give a file away.
func keepOwner(file *os.File, replaced fs.FileInfo) {
	if stat, known := replaced.Sys().(*syscall.Stat_t); known {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
