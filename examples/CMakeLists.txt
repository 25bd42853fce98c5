cugfx_add_program(cugfx-quick-start quick_start.cu)
target_link_libraries(cugfx-quick-start PRIVATE cugfx::gl cugfx_program_glad glfw)

# scripts/check_package.sh builds the tutorial with its own CMakeLists.txt too.
find_package(OpenGL REQUIRED)
cugfx_add_program(cugfx-tutorial tutorial/coral.cu)
target_link_libraries(cugfx-tutorial PRIVATE cugfx::gl glfw OpenGL::GL)

cugfx_add_program(cugfx-recipes recipes.cu)
target_link_libraries(cugfx-recipes PRIVATE cugfx::kernels cugfx::testing cugfx_program_glad)

find_path(CUGFX_VOLK_DIR volk.c REQUIRED)
cugfx_add_program(cugfx-vulkan-volk volk_renderer.cpp vulkan_volk.cu)
target_include_directories(cugfx-vulkan-volk SYSTEM PRIVATE "${CUGFX_VOLK_DIR}")
target_compile_definitions(cugfx-vulkan-volk PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(cugfx-vulkan-volk PRIVATE cugfx::vulkan)

cugfx_add_program(cugfx-indirect-draw indirect_draw/culling.cu indirect_draw/main.cpp indirect_draw/renderer.cpp)
cugfx_merge_folders(cugfx-indirect-draw)
target_link_libraries(cugfx-indirect-draw PRIVATE cugfx::vulkan cugfx_shaders ${CMAKE_DL_LIBS})

cugfx_add_program(cugfx-two-processes two_processes/main.cu)
target_link_libraries(cugfx-two-processes PRIVATE cugfx::testing)

cugfx_add_program(cugfx-denoiser denoiser.cu)
target_link_libraries(cugfx-denoiser PRIVATE cugfx::gl cugfx_program_glad glfw)

cugfx_add_program(cugfx-imgui-panel imgui_panel.cu)
target_link_libraries(cugfx-imgui-panel PRIVATE cugfx::gl cugfx_imgui cugfx_program_glad glfw)

find_package(Qt6 QUIET COMPONENTS OpenGLWidgets)
if(Qt6_FOUND)
  cugfx_add_program(cugfx-qt-widget qt_widget.cpp)
  set_target_properties(cugfx-qt-widget PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  target_link_libraries(cugfx-qt-widget PRIVATE cugfx::gl cugfx::kernels Qt6::OpenGLWidgets)
endif()

if(CUGFX_PLUGIN)
  cugfx_add_program(cugfx-plugin-client plugin_client.c)
  set_target_properties(cugfx-plugin-client PROPERTIES
    C_EXTENSIONS OFF DISABLE_PRECOMPILE_HEADERS ON BUILD_RPATH "${PROJECT_BINARY_DIR}/lib")
  target_include_directories(cugfx-plugin-client PRIVATE ../interop/plugin/include)
  target_link_libraries(cugfx-plugin-client PRIVATE cugfx_program_glad glfw ${CMAKE_DL_LIBS})
endif()

cugfx_add_program(cugfx-porting porting/main.cu)
target_link_libraries(cugfx-porting PRIVATE cugfx::testing Vulkan::Vulkan)

cugfx_add_program(cugfx-first-test first_test.cu)
target_link_libraries(cugfx-first-test PRIVATE cugfx::testing GTest::gtest_main)
add_test(NAME Examples.FirstTest COMMAND cugfx-first-test WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

add_library(cugfx_manual OBJECT manual.cu)
cugfx_configure(cugfx_manual)
target_link_libraries(cugfx_manual PRIVATE cugfx::kernels cugfx::testing)
add_test(NAME Docs.ShowOnlyCodeThatIsBuilt COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/check_snippets.cmake")
