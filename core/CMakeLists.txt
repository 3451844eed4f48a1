include(${PROJECT_SOURCE_DIR}/scripts/cmake/Backends.cmake)

find_package(OpenMP REQUIRED COMPONENTS C)
find_path(SIMDE_INCLUDE_DIR simde/x86/sse2.h REQUIRED)

# The library's private headers, for its own parts and for tests of them.
add_library(hitbench_internal INTERFACE)
target_include_directories(hitbench_internal INTERFACE . include ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE KERNEL_SOURCES CONFIGURE_DEPENDS kernels/*.c)
hitbench_backend(scalar LANES 1)
hitbench_backend(sse    LANES 4  ON x86_64 FEATURES sse4.2 popcnt)
hitbench_backend(avx2   LANES 8  ON x86_64 FEATURES avx2 popcnt)
hitbench_backend(avx512 LANES 16 ON x86_64 FEATURES avx512f avx512dq avx512bw avx512vl popcnt)
hitbench_backend(neon   LANES 4  ON aarch64)
configure_file(backend/backend_list.h.in backend_list.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS backend/*.c world/*.c character/*.c)
add_library(hitbench_common OBJECT ${sources})
hitbench_options(hitbench_common)
target_link_libraries(hitbench_common PRIVATE hitbench_internal OpenMP::OpenMP_C)
target_compile_definitions(hitbench_common PRIVATE HIT_VERSION="${PROJECT_VERSION}")

# A program must link the OpenMP runtime that the library was compiled for, whatever compiles it.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(OPENMP_RUNTIME -lgomp)
else()
  set(OPENMP_RUNTIME ${OpenMP_C_LIBRARIES})
endif()
set(OPENMP_RUNTIME ${OPENMP_RUNTIME} PARENT_SCOPE)

function(hitbench_library name kind)
  add_library(hitbench_${name} ${kind} $<TARGET_OBJECTS:hitbench_common> ${BACKEND_OBJECTS})
  add_library(hitbench::${name} ALIAS hitbench_${name})
  set_target_properties(hitbench_${name} PROPERTIES OUTPUT_NAME hitbench EXPORT_NAME ${name})
  target_include_directories(hitbench_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(hitbench_${name} PRIVATE ${OPENMP_RUNTIME} m)
endfunction()

hitbench_library(core STATIC)
if(HITBENCH_INSTALL)
  hitbench_library(shared SHARED)
  # Before 1.0, a minor release may change the binary interface.
  set_target_properties(hitbench_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
