include(GoogleTest)

# Optimising the tests' host code takes far longer than running it. nvcc optimises device code all the same.
set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG")
set(CMAKE_CUDA_FLAGS_RELEASE "-DNDEBUG")
cugfx_precompile(cugfx_test_headers HEADER <gmock/gmock.h> LIBRARY GTest::gmock)

add_library(cugfx_test_main OBJECT support/main.cpp)
target_include_directories(cugfx_test_main PUBLIC .)
target_link_libraries(cugfx_test_main PUBLIC cugfx::testing GTest::gmock)
cugfx_configure(cugfx_test_main)

function(cugfx_add_tests name)
  cugfx_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cugfx_test_main)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

cugfx_add_tests(cugfx-checked-tests apart/checked_test.cu)
target_compile_definitions(cugfx-checked-tests PRIVATE CUGFX_CHECKED)

cugfx_add_tests(cugfx-process-tests apart/process_test.cpp)

cugfx_add_tests(cugfx-cufft-tests apart/cufft_test.cpp)
target_link_libraries(cugfx-cufft-tests PRIVATE CUDA::cufft)

if(CUGFX_PLUGIN)
  add_library(cugfx_plugin_fixture OBJECT plugin/plugin_test.cpp)
  cugfx_configure(cugfx_plugin_fixture)
  target_include_directories(cugfx_plugin_fixture PUBLIC ../interop/plugin/include)
  target_include_directories(cugfx_plugin_fixture SYSTEM PUBLIC "${CUGFX_DLPACK_DIR}")
  target_link_libraries(cugfx_plugin_fixture PUBLIC cugfx_test_main cugfx_program_glad)

  cugfx_add_tests(cugfx-plugin-tests plugin/calls_test.cpp plugin/loaded_kernels_test.cpp plugin/tensors_test.cpp)
  target_link_libraries(cugfx-plugin-tests PRIVATE cugfx_plugin_fixture cugfx::plugin)
  cugfx_embed_kernels(cugfx-plugin-tests plugin/user_kernels.cu)

  # libcugfx.so has an operator new of its own, which no test can count. So this links the same objects directly.
  cugfx_add_tests(cugfx-steady-plugin-tests plugin/steady_test.cpp "$<TARGET_OBJECTS:cugfx_plugin>")
  target_link_libraries(cugfx-steady-plugin-tests PRIVATE cugfx::dlpack cugfx_plugin_fixture cugfx::kernels)
endif()

cugfx_add_tests(cugfx-tests
  core/array_test.cu
  core/buffer_model_test.cpp
  core/buffer_test.cpp
  core/cuda_objects_test.cu
  core/elements_test.cu
  core/format_test.cpp
  core/graph_nodes_test.cu
  core/graph_test.cu
  core/guest_test.cu
  core/hidden_order_test.cu
  core/inspection_test.cpp
  core/memory_test.cu
  core/ordering_test.cpp
  core/queries_test.cu
  core/runner_test.cu
  differential/differential_test.cpp
  differential/pass_pool.cu
  differential/plan_oracle.cpp
  differential/reference.cu
  differential/scene.cpp
  gl/gl_test.cu
  gl/hosts_test.cpp
  gl/objects_test.cpp
  gl/state_test.cu
  interop/changes_test.cu
  interop/endurance_test.cu
  interop/failures_test.cu
  interop/guest_test.cu
  interop/image_parts_test.cu
  interop/import_test.cpp
  interop/kernels_test.cu
  interop/lifetime_test.cu
  interop/loaded_kernel_test.cpp
  interop/mapping_test.cu
  interop/next_route_test.cpp
  interop/order_test.cu
  interop/other_file.cu
  interop/pixels_test.cu
  interop/read_back_test.cpp
  interop/ready_made_test.cpp
  interop/resampling_test.cpp
  interop/ring_test.cu
  interop/routes_test.cu
  interop/sampling_test.cu
  interop/sweep_test.cu
  interop/values_test.cu
  interop/yuv_test.cpp
  kit/compare_test.cpp
  kit/headless_test.cpp
  programs/demo_test.cpp
  programs/info_test.cpp
  programs/porting_test.cpp
  programs/programs.cpp
  programs/window_test.cpp
  support/gl_renderer.cpp
  support/interop_test.cpp
  support/pixels.cpp
  support/spies.cpp
  support/spying_loaders.cpp
  support/texel_model.cpp
  support/vulkan_own.cpp
  support/vulkan_renderer.cpp
  vulkan/automatic_test.cu
  vulkan/engine_test.cu
  vulkan/host_copies_test.cpp
  vulkan/kernel_code_test.cpp
  vulkan/pointer_kernels.cu
  vulkan/pointers_test.cpp
  vulkan/queue_admission_test.cpp
  vulkan/synchronization2_test.cpp
  vulkan/vma_test.cpp
  vulkan/vulkan_test.cu)
target_link_libraries(cugfx-tests PRIVATE
  cugfx::kernels cugfx_interop_internals cugfx_program_glad
  Vulkan::Vulkan ZLIB::ZLIB nlohmann_json::nlohmann_json rapidcheck)

# Most of a compiler's time for a file of tests goes on headers, so CI compiles several as one. That is not the default, because
# an edit would rebuild a whole group, and a Vulkan queue would have more code to load in each test.
option(CUGFX_MERGE_TESTS "Compile the tests in a few groups" $ENV{CUGFX_MERGE_TESTS})
if(CUGFX_MERGE_TESTS)
  cugfx_merge_folders(cugfx-tests)
endif()
# The files of a group must not define the same names.
function(cugfx_group_tests group)
  list(TRANSFORM ARGN APPEND _test.cu)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()
cugfx_group_tests(first
  core/array core/elements core/graph core/graph_nodes core/guest core/memory core/queries core/runner)
cugfx_group_tests(second
  core/cuda_objects core/hidden_order gl/gl gl/state interop/changes interop/endurance interop/failures interop/guest)
cugfx_group_tests(third
  interop/image_parts interop/lifetime interop/mapping interop/order interop/pixels interop/ring interop/routes)
cugfx_group_tests(fourth interop/kernels interop/sweep interop/values vulkan/automatic vulkan/engine vulkan/vulkan)

# The tests of what needs no GPU call the reader of device code, the rules of in_queue and Vulkan's copies directly.
target_include_directories(cugfx-tests PRIVATE ../cudacore/src ../interop/vulkan/src)
set_source_files_properties(vulkan/host_copies_test.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/interop/vulkan_base/internal")

find_path(CUGFX_VMA_DIR vk_mem_alloc.h PATH_SUFFIXES vma)
if(CUGFX_VMA_DIR)
  target_include_directories(cugfx-tests SYSTEM PRIVATE "${CUGFX_VMA_DIR}")
endif()

# One file of kernels, built in each of the ways that change how its code is stored.
string(REGEX MATCH "[0-9]+" architecture "${CMAKE_CUDA_ARCHITECTURES};75")
foreach(build usual lz4 debug machine_code)
  add_library(cugfx_${build}_samples OBJECT vulkan/sample_kernels.cu)
  cugfx_configure(cugfx_${build}_samples)
  set_target_properties(cugfx_${build}_samples PROPERTIES CUDA_ARCHITECTURES ${architecture})
  target_compile_definitions(cugfx_${build}_samples PRIVATE CUGFX_SAMPLES=${build}_samples)
  target_link_libraries(cugfx_${build}_samples PRIVATE cugfx::core)
  target_link_libraries(cugfx-tests PRIVATE cugfx_${build}_samples)
endforeach()
target_compile_options(cugfx_lz4_samples PRIVATE --compress-mode=speed)
target_compile_options(cugfx_debug_samples PRIVATE -G -Xptxas=-suppress-stack-size-warning)
set_target_properties(cugfx_machine_code_samples PROPERTIES CUDA_ARCHITECTURES ${architecture}-real)

# It passes only if the build stops, with the remedy in the message.
add_library(cugfx_captured_param OBJECT EXCLUDE_FROM_ALL apart/captured_param.cu)
target_link_libraries(cugfx_captured_param PRIVATE cugfx::core)
add_test(NAME Functors.ThatCaptureAParamDoNotCompile
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target cugfx_captured_param)
set_tests_properties(Functors.ThatCaptureAParamDoNotCompile PROPERTIES
  PASS_REGULAR_EXPRESSION "as_an_argument_and_do_not_capture_it" RUN_SERIAL TRUE)

# Each function that support/spies.cpp defines a spy for.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support/spies.cpp)
file(STRINGS support/spies.cpp spied REGEX "^CUGFX_")
list(TRANSFORM spied REPLACE "^[A-Z_]+\\(([a-z_]+, )?(cuda[A-Za-z0-9]+),.*" "\\2")
foreach(function _Znwm _ZnwmSt11align_val_t ${spied})
  target_link_options(cugfx-tests PRIVATE "LINKER:--wrap=${function}")
endforeach()

# The driver can hang a thread that ends with work on its own stream, but only in the state that the first of these two
# tests leaves behind. They must therefore share a process.
add_test(NAME Threads.EndAfterMemoryWasFreedOnAStream
  COMMAND cugfx-tests "--gtest_filter=Guest.MemoryWhoseAddressWasTakenIsNotReusedUnderAKernel:*ThatChangesThreads")
set_tests_properties(Threads.EndAfterMemoryWasFreedOnAStream PROPERTIES TIMEOUT 60 SKIP_REGULAR_EXPRESSION "SKIPPED")

# The suites that are left out call desktop OpenGL themselves.
add_test(NAME OpenGlEs.PassesTheSuite
  COMMAND cugfx-tests "--gtest_filter=*/gl_*:GlHosts.*-Gl.*:GlCreated.*:GlObjects.*:GlOwnObjects.*:GlState.*:GlSweep.*:Stencils.*")
# The cost makes this longest test start first, so that the others run beside it.
set_tests_properties(OpenGlEs.PassesTheSuite PROPERTIES ENVIRONMENT CUGFX_TEST_GLES=1 COST 100)

if(CUGFX_PYTHON)
  find_program(CUGFX_XVFB_RUN xvfb-run REQUIRED)
  add_test(NAME Python.PassesItsTests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CUGFX_XVFB_RUN}" -a -s "-screen 0 800x600x24" "${Python_EXECUTABLE}" -B -m pytest -q)
  set_tests_properties(Python.PassesItsTests PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

add_test(NAME Layers.NoIncludeRunsBackUp COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake")

add_test(NAME FormatsPage.IsGeneratedFromTheTable
  COMMAND "${CMAKE_COMMAND}" -DCHECK=ON -P "${PROJECT_SOURCE_DIR}/cmake/formats_page.cmake")

# scripts/check_package.sh builds this as another project. Here it is only compiled, for the warnings and the linter.
add_library(cugfx_package_consumer OBJECT package/fetched/main.cpp)
cugfx_configure(cugfx_package_consumer)
set_target_properties(cugfx_package_consumer PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
target_link_libraries(cugfx_package_consumer PRIVATE cugfx::gl cugfx::kernels)
