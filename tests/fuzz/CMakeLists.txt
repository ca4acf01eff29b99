# The library and its fuzzer, with libFuzzer and two sanitizers. It needs clang.
cmake_minimum_required(VERSION 3.21)
project(fuzz LANGUAGES C CXX)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)
add_subdirectory(../.. etalonic EXCLUDE_FROM_ALL)

add_executable(fuzz_model model.cpp)
target_link_libraries(fuzz_model PRIVATE etalonic::etalonic)
target_link_options(fuzz_model PRIVATE -fsanitize=fuzzer,address,undefined)
