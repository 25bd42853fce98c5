include(CMakePackageConfigHelpers)

set(destination "${CMAKE_INSTALL_LIBDIR}/cmake/cugfx")
install(EXPORT cugfx-core NAMESPACE cugfx:: DESTINATION "${destination}")
foreach(component vulkan testing plugin)
  if(TARGET cugfx_${component})
    install(EXPORT cugfx-${component} NAMESPACE cugfx:: DESTINATION "${destination}")
  endif()
endforeach()

configure_file(cmake/cugfx-config.cmake.in cugfx-config.cmake @ONLY)
write_basic_package_version_file(cugfx-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/cugfx-config.cmake" "${PROJECT_BINARY_DIR}/cugfx-config-version.cmake"
  cmake/consumers.cmake cmake/host_compiler.cmake
  DESTINATION "${destination}")
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# This builds what is installed, and spares a user the tests and the benchmark.
get_property(targets GLOBAL PROPERTY cugfx_installed_targets)
add_custom_target(cugfx_installed)
add_dependencies(cugfx_installed ${targets})
if(TARGET cugfx-info)
  install(TARGETS cugfx-info)
  add_dependencies(cugfx_installed cugfx-info)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "cugfx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}-cuda${CUDAToolkit_VERSION_MAJOR}")
  include(CPack)
endif()
