//go:build !linux

package main

import "os"

// Only Linux gives these figures.

func peakOfEnded(*os.ProcessState) int64 { return 0 }
func usageOfRunning(int) sample          { return sample{} }
