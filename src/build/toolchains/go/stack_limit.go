package main

// The names must not clash with the solution's.
import (
	judgeOS "os"
	judgeDebug "runtime/debug"
	judgeStrconv "strconv"
)

// A stack grows by being copied to one twice its size. Growing to the limit itself would therefore
// take more memory than the limit allows.
func init() {
	if mib, err := judgeStrconv.Atoi(judgeOS.Getenv("JUDGE_STACK_MIB")); err == nil {
		judgeDebug.SetMaxStack(mib<<20 - 1)
	}
}
