# Compiles kernel sources against lanes/<name>.h, as the object library <target>.
function(hitbench_kernel_objects target name)
  add_library(${target} OBJECT ${ARGN})
  hitbench_options(${target})
  target_link_libraries(${target} PRIVATE hitbench_internal)
  target_include_directories(${target} SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE
    HIT_BACKEND=${name} HIT_LANES_HEADER="lanes/${name}.h")
  # A backend is as wide as its lanes header says, and no wider.
  target_compile_options(${target} PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
endfunction()

# Adds a backend, if this build is for its architecture. Each feature is both a compiler flag and
# a run-time test of the processor.
function(hitbench_backend name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LANES;ON" "FEATURES")
  set(EVERY_BACKEND_NAME "${EVERY_BACKEND_NAME}\"${name}\", " PARENT_SCOPE)
  if(arg_ON AND NOT arg_ON STREQUAL HITBENCH_ARCHITECTURE)
    return()
  endif()
  hitbench_kernel_objects(hitbench_${name} ${name} ${KERNEL_SOURCES})
  if(NOT name STREQUAL "scalar")
    # Editors and clang-tidy then read each kernel source once.
    set_target_properties(hitbench_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  set(usable "true")
  foreach(feature IN LISTS arg_FEATURES)
    target_compile_options(hitbench_${name} PRIVATE -m${feature})
    string(APPEND usable " && __builtin_cpu_supports(\"${feature}\")")
  endforeach()
  set(EACH_BACKEND "${EACH_BACKEND} X(${name}, ${arg_LANES}, (${usable}), argument)" PARENT_SCOPE)
  set(BACKEND_OBJECTS ${BACKEND_OBJECTS} $<TARGET_OBJECTS:hitbench_${name}> PARENT_SCOPE)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(HITBENCH_ARCHITECTURE x86_64)
  set(DETECT_PROCESSOR "__builtin_cpu_init()")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(HITBENCH_ARCHITECTURE aarch64)
  set(DETECT_PROCESSOR "(void)0")
else()
  message(FATAL_ERROR "hitbench runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
