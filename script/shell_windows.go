package script

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// shellCommand gives script to cmd, which takes one line and has its own rules
// of quoting: with /s, it removes the outer quotes and leaves the rest alone.
func shellCommand(ctx context.Context, script string) *exec.Cmd {
	line := strings.Join(strings.FieldsFunc(script, func(r rune) bool { return r == '\n' }), "&")
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	command.Cancel = func() error {
		// Killing cmd would leave what it started. If taskkill fails, WaitDelay still does that much.
		return exec.Command("taskkill", "/f", "/t", "/pid", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command
}
