package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

func peakOfEnded(state *os.ProcessState) int64 {
	return state.SysUsage().(*syscall.Rusage).Maxrss << 10
}

// usageOfRunning adds up the CPU times and the peaks of a process and its living children.
func usageOfRunning(pid int) (s sample) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // one that has ended has no figure
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &s.peak)
	s.peak <<= 10

	// This is the clock that clock_getcpuclockid(3) names. /proc counts only hundredths of a second.
	var t syscall.Timespec
	_, _, _ = syscall.Syscall(syscall.SYS_CLOCK_GETTIME, uintptr(^pid<<3|2), uintptr(unsafe.Pointer(&t)), 0)
	s.cpu = time.Duration(t.Nano())

	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				usage := usageOfRunning(child)
				s.cpu, s.peak = s.cpu+usage.cpu, s.peak+usage.peak
			}
		}
	}
	return s
}
