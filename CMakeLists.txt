cmake_minimum_required(VERSION 3.21)

file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(etalonic VERSION ${version} LANGUAGES C CXX)

option(ETALONIC_PYTHON "Build the Python extension" OFF)
option(ETALONIC_TESTS "Build the C++ tests" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Contraction would let a comparison fall differently from one instruction set to the next.
add_compile_options(-Wall -Wextra -Wshadow -Werror=psabi -ffp-contract=off -fno-math-errno)

list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE cmeel_prefixes)
find_package(Eigen3 3.4 CONFIG REQUIRED HINTS ${cmeel_prefixes})
find_path(NLOHMANN_JSON_INCLUDE nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cpp/src/simd/kernels/")
add_library(etalonic STATIC ${sources})
add_library(etalonic::etalonic ALIAS etalonic)
target_compile_features(etalonic PUBLIC cxx_std_20)
target_compile_definitions(etalonic PRIVATE EIGEN_MPL2_ONLY ETALONIC_VERSION="${PROJECT_VERSION}")
target_include_directories(etalonic
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
  PRIVATE cpp/src)
target_include_directories(etalonic SYSTEM PRIVATE ${NLOHMANN_JSON_INCLUDE})
target_link_libraries(etalonic PRIVATE Threads::Threads $<BUILD_INTERFACE:Eigen3::Eigen>)

# Each kernel file is compiled once per tier. The tier comes from a pragma, never from -m flags:
# with those, the linker may keep an AVX copy of a shared template for the baseline path.
set(tiers BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND tiers AVX2 AVX512)
endif()
file(GLOB kernels CONFIGURE_DEPENDS cpp/src/simd/kernels/*.cpp)
foreach(tier IN LISTS tiers)
  add_library(kernels_${tier} OBJECT ${kernels})
  target_compile_definitions(kernels_${tier} PRIVATE ETALONIC_TIER_${tier})
  target_include_directories(kernels_${tier} PRIVATE cpp/include cpp/src)
  target_sources(etalonic PRIVATE $<TARGET_OBJECTS:kernels_${tier}>)
endforeach()

if(ETALONIC_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 3 CONFIG REQUIRED)
  file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${bindings})
  # Glue code gains nothing from -O3, which doubles its compile time.
  target_compile_options(_core PRIVATE -O1)
  target_link_libraries(_core PRIVATE etalonic)
  install(TARGETS _core DESTINATION etalonic COMPONENT python)
else()
  include(cmake/package.cmake)
endif()

if(ETALONIC_TESTS)
  enable_testing()
  file(GLOB tests CONFIGURE_DEPENDS tests/cpp/*.cpp)
  add_executable(etalonic_tests ${tests})
  target_compile_options(etalonic_tests PRIVATE -O1)
  target_compile_definitions(etalonic_tests PRIVATE ETALONIC_TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(etalonic_tests PRIVATE etalonic Threads::Threads)
  add_test(NAME library COMMAND etalonic_tests)
endif()
