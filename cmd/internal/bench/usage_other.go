//go:build !linux

package main

import (
	"os"
	"time"
)

// Only Linux gives these figures, and the table leaves out those that are 0.

func peakOfEnded(*os.ProcessState) int64 { return 0 }
func peakOfRunning(int) int64            { return 0 }
func cpuOfRunning(int) time.Duration     { return 0 }
