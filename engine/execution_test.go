package engine_test

import "testing"

// The cases of this folder check themselves, or mark the bug that they hold.
func TestExecution(t *testing.T) { runEveryWay(t, "execution", findsWhatIsMarked) }
