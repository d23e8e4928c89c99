package abi

import "unsafe"

// The WASI adapter asks for its stack and its state, 64 KiB each, before Go's heap exists.
var (
	early     [3 << 13]uint64
	earlyUsed uintptr
	heapReady bool
)

func init() { heapReady = true }

//go:wasmimport wasi_snapshot_preview1 adapter_monotonic_clock_set_paused
func pauseClock(paused bool)

// realloc only ever allocates: strings are UTF-8 on both sides, so the host never resizes one.
//
//go:wasmexport cabi_realloc
func realloc(_ unsafe.Pointer, _, align, size uintptr) unsafe.Pointer {
	if !heapReady {
		block := early[earlyUsed : earlyUsed+size/8+1]
		earlyUsed += uintptr(len(block))
		return unsafe.Pointer(&block[0])
	}
	// Allocating can start the garbage collector, which reads the clock; an import would trap here.
	pauseClock(true)
	defer pauseClock(false)
	return Allocate(&received, size, align)
}
