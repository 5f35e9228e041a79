package replacefile

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const neverWait = 0

func blocksOpen(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// blocksChange also accepts "access is denied", the answer to a rename onto an open file.
func blocksChange(err error) bool {
	return blocksOpen(err) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

func isMountPoint(error) bool { return false }

func linkCount(file *os.File) uint64 {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return 1
	}
	return uint64(info.NumberOfLinks)
}

// copyAttributes reports whether to now has from's access list, creation time
// and flags such as hidden.
func copyAttributes(to, from *os.File) bool {
	const (
		settable = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
		// Only the file itself can have this one.
		unsettable = windows.FILE_ATTRIBUTE_ENCRYPTED
	)
	var info windows.ByHandleFileInformation
	name, err := windows.UTF16PtrFromString(to.Name())
	if err != nil || windows.GetFileInformationByHandle(windows.Handle(from.Fd()), &info) != nil || info.FileAttributes&unsettable != 0 {
		return false
	}
	if flags := info.FileAttributes & settable; flags != 0 && windows.SetFileAttributes(name, flags|windows.FILE_ATTRIBUTE_ARCHIVE) != nil {
		return false
	}
	_ = windows.SetFileTime(windows.Handle(to.Fd()), &info.CreationTime, nil, nil) // not every disk has one
	return copyAccessList(to, from)
}

func copyAccessList(to, from *os.File) bool {
	read := func(file *os.File) (*windows.SECURITY_DESCRIPTOR, error) {
		return windows.GetSecurityInfo(windows.Handle(file.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	}
	want, err := read(from)
	if err != nil {
		return true // the disk has none
	}
	if have, err := read(to); err == nil && have.String() == want.String() {
		return true
	}
	list, _, listErr := want.DACL()
	control, _, controlErr := want.Control()
	if listErr != nil || controlErr != nil {
		return false
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION | windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(to.Name(), windows.SE_FILE_OBJECT, what, nil, nil, list, nil) == nil
}
