cugfx_add_program(cugfx-quick-start quick_start.cu)
target_link_libraries(cugfx-quick-start PRIVATE cugfx::gl cugfx_program_glad glfw)

add_test(NAME Docs.TheReadmeShowsTheCompiledExample
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/quick_start.cu" -DMARK=quick-start
          "-DPAGE=${PROJECT_SOURCE_DIR}/README.md" -P "${PROJECT_SOURCE_DIR}/cmake/check_snippet.cmake")
