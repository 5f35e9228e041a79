package exec

import (
	"fmt"
	"path/filepath"
	"strings"
)

func isBatchFile(program string) bool {
	ending := strings.ToLower(filepath.Ext(strings.TrimRight(program, ". ")))
	return ending == ".bat" || ending == ".cmd"
}

// batchCommandLine has cmd.exe run a batch file. Left to itself, Windows would
// look for the file again by its first word, and drop the quotes of a path with
// a space. cmd.exe reads commands in some characters however they are quoted.
func batchCommandLine(program string, args []string) (string, error) {
	const special = "\"%!^&|<>\r\n"
	if strings.ContainsAny(strings.Join(args, ""), special) {
		return "", fmt.Errorf("%s is a batch file, which cannot safely take an argument with any of %q\npass such text as input", program, special)
	}
	words := []string{`"` + program + `"`}
	for _, word := range args {
		if word == "" || strings.ContainsAny(word, " \t\v\f\u00a0,;=()") {
			// The program that the file passes it to would read \" as a quote.
			word = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
		words = append(words, word)
	}
	// /d skips the user's AutoRun command, and /s drops the outer quotes only.
	return `cmd.exe /d /s /c "` + strings.Join(words, " ") + `"`, nil
}
