cugfx_add_program(cugfx-quick-start quick_start.cu)
target_link_libraries(cugfx-quick-start PRIVATE cugfx::gl cugfx_program_glad glfw)
