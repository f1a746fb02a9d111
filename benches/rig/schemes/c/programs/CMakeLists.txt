cmake_minimum_required(VERSION 3.20)
project(c_tests LANGUAGES C)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/../../../../..")
add_compile_options(-std=c99 -Wall -Wextra -Wconversion -Wpedantic -Werror)
include_directories("${CMAKE_BINARY_DIR}")
add_subdirectory("${root}/crates/ffi" pqmote)

add_executable(api api.c)
target_link_libraries(api PRIVATE pqmote)
if(NOT CMAKE_CROSSCOMPILING)
    return()
endif()
add_subdirectory("${root}/examples/c/board" board)
target_link_options(api PRIVATE LINKER:--defsym=ram_size=64K)
target_link_libraries(api PRIVATE board)

# These have no start-up and no console, so that libc gives them only what pqmote needs.
function(add_bare_program name)
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(${name} PRIVATE pqmote)
    target_link_options(${name} PRIVATE -nostartfiles
        LINKER:--defsym=flash_start=0,--defsym=ram_start=0x20000000
        "-T${root}/examples/c/board/cortex-m.ld")
endfunction()

add_bare_program(lms_only size.c)
add_bare_program(empty size.c)
target_compile_definitions(empty PRIVATE EMPTY)

add_bare_program(hook mcuboot/loader.c)
add_bare_program(hook_control mcuboot/loader.c mcuboot/control.c)
target_link_libraries(hook PRIVATE pqmote_mcuboot)
foreach(program hook hook_control)
    target_include_directories(${program} PRIVATE mcuboot/include)
    target_compile_definitions(${program} PRIVATE PQMOTE_MCUBOOT_SCHEME=PQMOTE_LMS
        MCUBOOT_IMAGE_ACCESS_HOOKS MCUBOOT_VALIDATE_PRIMARY_SLOT MCUBOOT_SWAP_USING_OFFSET)
endforeach()
