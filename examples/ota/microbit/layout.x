/* The linker, the firmware and `pqmote suit factory` all read this file. */
FLASH_BASE = 0;
WRITE_SIZE = 4;
ERASE_SIZE = 1K;

MEMORY {
    BOOTLOADER : ORIGIN = 0x00000, LENGTH = 16K
    BOOT_STATE : ORIGIN = 0x04000, LENGTH = 2K
    ENVELOPE_0 : ORIGIN = 0x04800, LENGTH = 4K
    ENVELOPE_1 : ORIGIN = 0x05800, LENGTH = 4K
    IMAGE_0    : ORIGIN = 0x06800, LENGTH = 51K
    IMAGE_1    : ORIGIN = 0x13400, LENGTH = 51K
    RUN        : ORIGIN = 0x20000, LENGTH = 51K
    RAM        : ORIGIN = 0x20000000, LENGTH = 16K
}
