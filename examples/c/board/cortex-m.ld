/* The micro:bit's 16 KB of RAM, unless the program defines ram_size. */
MEMORY {
    FLASH (rx) : ORIGIN = flash_start, LENGTH = 128K
    RAM (rw)   : ORIGIN = ram_start, LENGTH = DEFINED(ram_size) ? ram_size : 16K
}
ENTRY(reset)

SECTIONS {
    .text : {
        LONG(ORIGIN(RAM) + LENGTH(RAM))
        KEEP(*(.vectors))
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
    } > FLASH
    .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
    data_source = LOADADDR(.data);
    .bss : { bss_start = .; *(.bss .bss.* COMMON) bss_end = .; } > RAM
    end = ALIGN(8);
    /DISCARD/ : { *(.ARM.exidx*) }
}
