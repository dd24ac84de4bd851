package script

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand passes line as it stands, since cmd has its own rules of quoting.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd /c " + line}
	return command
}
