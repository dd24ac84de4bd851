package native

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapCode puts code in pages that are never writable and executable at once.
func mapCode(code []byte) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(len(code)), windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	pages := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), len(code))
	copy(pages, code)
	if err := windows.VirtualProtect(address, uintptr(len(code)), windows.PAGE_EXECUTE_READ, new(uint32)); err != nil {
		unmapCode(pages)
		return nil, err
	}
	return pages, nil
}

func unmapCode(pages []byte) {
	_ = windows.VirtualFree(addressOf(&pages[0]), 0, windows.MEM_RELEASE) // It fails only on what it did not map.
}
