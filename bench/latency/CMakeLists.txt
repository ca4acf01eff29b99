# Configure with -DCMAKE_PREFIX_PATH=<where etalonic is installed>. FANN is optional.
cmake_minimum_required(VERSION 3.21)
project(latency LANGUAGES CXX)

find_package(etalonic CONFIG REQUIRED)
add_executable(latency latency.cpp)
target_compile_options(latency PRIVATE -O2)
target_link_libraries(latency PRIVATE etalonic::etalonic etalonic::c)

find_library(FANN floatfann)
find_path(FANN_INCLUDE floatfann.h)
if(FANN AND FANN_INCLUDE)
  target_compile_definitions(latency PRIVATE WITH_FANN)
  target_include_directories(latency SYSTEM PRIVATE ${FANN_INCLUDE})
  target_link_libraries(latency PRIVATE ${FANN})
endif()
