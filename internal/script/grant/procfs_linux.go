package grant

import "golang.org/x/sys/unix"

// onProcfs asks the kernel, because containers mount it in other places than /proc.
func onProcfs(path string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(path, &stat) == nil && stat.Type == unix.PROC_SUPER_MAGIC
}
