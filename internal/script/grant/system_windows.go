package grant

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const neverWait = 0

func fileID(e entry) string {
	file, err := os.Open(e.path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	return openFileID(file, e.info)
}

func openFileID(file *os.File, _ fs.FileInfo) string {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprintf("%d:%d:%d", info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow)
}

func isCrossDevice(err error) bool { return errors.Is(err, windows.ERROR_NOT_SAME_DEVICE) }
