# The static library `pqmote`, built with cargo. The manual is docs/c.md.
cmake_minimum_required(VERSION 3.20)
project(pqmote LANGUAGES C)

if(NOT DEFINED PQMOTE_CARGO_DIR)
    set(PQMOTE_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo")
endif()
find_program(PQMOTE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

set(rust_target_of_cortex-m0 thumbv6m-none-eabi)
set(rust_target_of_cortex-m3 thumbv7m-none-eabi)
set(rust_target_of_cortex-m4-soft thumbv7em-none-eabi)
set(rust_target_of_cortex-m4-hard thumbv7em-none-eabihf)
set(rust_target_of_cortex-m33-soft thumbv8m.main-none-eabi)
set(rust_target_of_cortex-m33-hard thumbv8m.main-none-eabihf)
set(rust_target_of_rv32imc riscv32imc-unknown-none-elf)
set(rust_target_of_rv32imac riscv32imac-unknown-none-elf)

if(NOT PQMOTE_CORE AND NOT CMAKE_CROSSCOMPILING)
    set(PQMOTE_CORE host)
endif()
if(PQMOTE_CORE STREQUAL "host")
    set(target_option "")
elseif(DEFINED rust_target_of_${PQMOTE_CORE})
    set(target_option --target ${rust_target_of_${PQMOTE_CORE}})
else()
    message(FATAL_ERROR
        "PQMOTE_CORE is \"${PQMOTE_CORE}\". Before adding pqmote, set it to cortex-m0, cortex-m3, "
        "cortex-m4-soft, cortex-m4-hard, cortex-m33-soft, cortex-m33-hard, rv32imc, rv32imac or host")
endif()

set(rustflags "${PQMOTE_RUSTFLAGS}")
if(PQMOTE_CORE MATCHES "^cortex-m33")
    # This turns on the kernels for the DSP extension.
    string(PREPEND rustflags "-Ctarget-cpu=cortex-m33 ")
endif()

# Only the one object that link-time optimisation leaves goes into the library. Cargo's own archive
# also has Rust's memcpy and arithmetic routines, which would displace those of libc and libgcc.
string(MD5 variant "${rustflags}")
set(built "${PQMOTE_CARGO_DIR}/pqmote-${PQMOTE_CORE}-${variant}.o")
set(object "${CMAKE_CURRENT_BINARY_DIR}/pqmote${CMAKE_C_OUTPUT_EXTENSION}")
add_custom_target(pqmote_cargo
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CARGO_ENCODED_RUSTFLAGS "RUSTFLAGS=${rustflags}"
        "${PQMOTE_CARGO}" rustc --quiet --locked --lib --crate-type staticlib --profile c-library
        ${target_option} --target-dir "${PQMOTE_CARGO_DIR}" -- "--emit=obj=${built}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}" "${object}"
    BYPRODUCTS "${object}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building pqmote for ${PQMOTE_CORE}"
    VERBATIM)

add_library(pqmote STATIC "${object}")
add_dependencies(pqmote pqmote_cargo)
set_target_properties(pqmote PROPERTIES LINKER_LANGUAGE C)
target_include_directories(pqmote INTERFACE include)
# Without this, a program would hold every scheme.
if(APPLE)
    target_link_options(pqmote INTERFACE LINKER:-dead_strip)
else()
    target_link_options(pqmote INTERFACE LINKER:--gc-sections LINKER:-z,noexecstack)
endif()

# The hook compiles as a part of MCUboot, with its headers and its configuration.
add_library(pqmote_mcuboot INTERFACE)
target_sources(pqmote_mcuboot INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/mcuboot/pqmote_hook.c")
target_link_libraries(pqmote_mcuboot INTERFACE pqmote)
