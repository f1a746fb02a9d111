# Start-up, memory and a console for QEMU's boards. On your own board, your SDK has these.
add_library(board INTERFACE)

if(PQMOTE_CORE MATCHES "^rv32")
    set(flash 0x80000000)
    set(ram 0x80100000)
    target_link_options(board INTERFACE --oslib=semihost --crt0=semihost
        LINKER:--defsym=__flash=${flash},--defsym=__flash_size=256K
        LINKER:--defsym=__ram=${ram},--defsym=__ram_size=64K,--defsym=__stack_size=32K)
else()
    set(flash 0)
    set(ram 0x20000000)
    if(PQMOTE_CORE MATCHES "^cortex-m33")
        set(flash 0x10000000)
        set(ram 0x38000000)
    endif()
    target_sources(board INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/start.c")
    target_link_options(board INTERFACE -nostartfiles --specs=rdimon.specs
        LINKER:--defsym=flash_start=${flash},--defsym=ram_start=${ram}
        "-T${CMAKE_CURRENT_SOURCE_DIR}/cortex-m.ld")
endif()
math(EXPR slot "${flash} + 0x20000" OUTPUT_FORMAT HEXADECIMAL)
target_compile_definitions(board INTERFACE SLOT_START=${slot} SLOT_SIZE=0x20000)
