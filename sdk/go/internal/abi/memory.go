package abi

import (
	"runtime"
	"unsafe"
)

// received holds what the host wrote into our memory, until Go values point at it.
var received runtime.Pinner

// Allocate returns memory that stays alive while pinner holds it. No WIT type aligns past 8 bytes.
func Allocate(pinner *runtime.Pinner, size, _ uintptr) unsafe.Pointer {
	words := make([]uint64, size/8+1)
	pinner.Pin(&words[0])
	return unsafe.Pointer(&words[0])
}

// Unpin hands what the host has written so far over to the garbage collector.
func Unpin() { received.Unpin() }
