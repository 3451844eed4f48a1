cmake_minimum_required(VERSION 3.21)
project(hitbench VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "SIMD collision kernels for games, and their benchmark suite")

option(HITBENCH_PROGRAM "Build the hitbench program" ${PROJECT_IS_TOP_LEVEL})
option(HITBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HITBENCH_INSTALL "Add the shared library and the install rules" ${PROJECT_IS_TOP_LEVEL})
option(HITBENCH_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(scripts/cmake/Options.cmake)
add_subdirectory(core)

if(HITBENCH_PROGRAM)
  enable_language(CXX)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(scenes)
  add_subdirectory(bench)
  if(HITBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(HITBENCH_INSTALL)
  include(scripts/cmake/Install.cmake)
endif()
