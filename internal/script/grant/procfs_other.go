//go:build !linux

package grant

func onProcfs(path string) bool { return within("/proc", path) }
