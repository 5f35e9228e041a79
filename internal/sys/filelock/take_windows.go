package filelock

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// take locks file without waiting, and closes it, since an open file cannot be
// replaced. The lock is an object named after the file: whoever creates it holds it.
func take(file *os.File) (unlock func(), err error) {
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	_ = file.Close()
	if err != nil {
		return nil, err
	}
	name, err := windows.UTF16PtrFromString(fmt.Sprintf(`Global\mcpscript-%x-%x-%x`, info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow))
	if err != nil {
		return nil, err
	}
	object, err := windows.CreateMutex(nil, false, name)
	if err == nil {
		return func() { _ = windows.CloseHandle(object) }, nil
	}
	if object != 0 {
		_ = windows.CloseHandle(object)
	}
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED) { // the second is another user's
		return nil, errHeld
	}
	return nil, err
}
