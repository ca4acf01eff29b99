# What `cmake --install` gives: etalonic::etalonic for C++, and etalonic::c for all other callers.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB c_sources CONFIGURE_DEPENDS cpp/c_api/*.cpp)
add_library(etalonic_c SHARED ${c_sources})
add_library(etalonic::c ALIAS etalonic_c)
target_include_directories(etalonic_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
target_link_libraries(etalonic_c PRIVATE etalonic)
set_target_properties(etalonic_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0)
if(NOT APPLE)
  # Hidden visibility alone would still export the standard library's templates.
  target_link_options(etalonic_c PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cpp/c_api/exports.map)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/etalonic)
install(TARGETS etalonic etalonic_c EXPORT targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY cpp/include/ TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)
install(EXPORT targets NAMESPACE etalonic:: FILE etalonic-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(etalonic-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/etalonic-config.cmake ${PROJECT_BINARY_DIR}/etalonic-config-version.cmake
  DESTINATION ${package_folder})
