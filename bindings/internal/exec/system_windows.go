package exec

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf16"

	"golang.org/x/sys/windows"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// systemVariables are what programs need to find the system and each other.
func systemVariables() []string {
	return []string{
		"PATHEXT", "SystemRoot", "SystemDrive", "windir", "ComSpec", "TEMP", "TMP", "USERNAME", "USERPROFILE", "HOMEDRIVE", "HOMEPATH",
		"APPDATA", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)", "ProgramData", "PROCESSOR_ARCHITECTURE",
	}
}

// adapt keeps Windows from running anything but cmd's program, with its arguments.
func adapt(cmd *exec.Cmd) error {
	// Without this, a program that starts "node" gets a node.cmd that a tool wrote in its
	// working directory. A command for cmd.exe is the script's own, and may mean just that.
	if !strings.EqualFold(filepath.Base(cmd.Path), "cmd.exe") {
		cmd.Env = append(cmd.Env, "NoDefaultCurrentDirectoryInExePath=1")
	}
	if !isBatchFile(cmd.Path) {
		return nil
	}
	line, err := batchCommandLine(cmd.Path, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &syscall.SysProcAttr{CmdLine: line}
	return err
}

// decodeLegacy reads output in either of the system's code pages: console
// programs such as cmd write the OEM one, and others such as Python the ANSI one.
func decodeLegacy(output string) string {
	const ansi, oem, utf8 = 0, 1, 65001
	if textfile.Mark(output) != "" || windows.GetACP() == utf8 {
		return textfile.DecodeString(output)
	}
	return likelier(fromCodePage(oem, output), fromCodePage(ansi, output))
}

func fromCodePage(page uint32, text string) string {
	data, units := []byte(text), make([]uint16, len(text))
	n, err := windows.MultiByteToWideChar(page, 0, &data[0], int32(len(data)), &units[0], int32(len(units)))
	if err != nil {
		return textfile.DecodeString(text)
	}
	return string(utf16.Decode(units[:n]))
}
