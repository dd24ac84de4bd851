//go:build unix

package script

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand runs script in a process group, so that an interrupt ends all of it.
func shellCommand(ctx context.Context, script string) *exec.Cmd {
	shell, err := exec.LookPath("bash") // as in Colab
	if err != nil {
		shell = "/bin/sh"
	}
	command := exec.CommandContext(ctx, shell, "-c", script)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
