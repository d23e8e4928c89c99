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

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// realloc only ever allocates: strings are UTF-8 on both sides, so the host never resizes one.
//
//go:wasmexport cabi_realloc
func realloc(_ unsafe.Pointer, _, align, size uintptr) unsafe.Pointer {
	if !heapReady {
		block := early[earlyUsed : earlyUsed+size/8+1]
		earlyUsed += uintptr(len(block))
		return unsafe.Pointer(&block[0])
	}
	// Calling an import from here traps, and the runtime reads both clocks as it collects garbage.
	// A pinned goroutine does no collecting, and the adapter can answer the allocator's own reads.
	procPin()
	defer procUnpin()
	pauseClock(true)
	defer pauseClock(false)
	return Allocate(&received, size, align)
}
