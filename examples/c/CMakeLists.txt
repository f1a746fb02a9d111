cmake_minimum_required(VERSION 3.20)
project(verify_image LANGUAGES C)

add_subdirectory(../../crates/ffi pqmote)
add_subdirectory(board)

add_executable(verify_image main.c)
target_link_libraries(verify_image PRIVATE pqmote board)
# The key, pqmote_key.h, is in the build folder.
target_include_directories(verify_image PRIVATE "${CMAKE_BINARY_DIR}")
