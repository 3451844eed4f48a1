# An adapter is a module in peers/ beside the program. It is built for this machine's processor
# with flags of its own, none of which reach the program, and it is never installed.
option(HITBENCH_PEERS "Build adapters for the other engines that are installed" ON)

set(module_folder ${PROJECT_BINARY_DIR}/peers)
set(adapted "")

# A processor without the widest backend of this one may not be able to run the modules.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_FLAGS -march=native)
set(CMAKE_REQUIRED_QUIET ON)
set(needed_backend scalar)

function(add_adapter name)
  file(GLOB sources adapters/${name}*.cpp)
  set(target peer_${name})
  add_library(${target} MODULE ${sources})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${module_folder}
    CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    INTERPROCEDURAL_OPTIMIZATION ON)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/include)
  set(speed_flags -march=native -ffp-contract=fast -fno-math-errno -fno-plt)
  target_compile_options(${target} PRIVATE ${speed_flags} -falign-functions=64 -Wall -Wextra)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(JOIN " " build ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}
    ${CMAKE_CXX_FLAGS_${build_type}} ${speed_flags} -flto ${CMAKE_MODULE_LINKER_FLAGS})
  target_compile_definitions(${target} PRIVATE ADAPTER_BUILD="${build}")
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
  add_dependencies(hitbench ${target})
  set(adapted ${adapted} ${name} PARENT_SCOPE)
endfunction()

if(HITBENCH_PEERS AND NOT CMAKE_CROSSCOMPILING)
  check_symbol_exists(__AVX2__ "" NATIVE_HAS_AVX2)
  check_symbol_exists(__AVX512VL__ "" NATIVE_HAS_AVX512)
  if(NATIVE_HAS_AVX512)
    set(needed_backend avx512)
  elseif(NATIVE_HAS_AVX2)
    set(needed_backend avx2)
  endif()

  find_package(Threads REQUIRED)
  find_package(Jolt CONFIG QUIET)
  if(TARGET Jolt::Jolt)
    add_adapter(jolt Jolt::Jolt Threads::Threads)
  endif()
  find_package(box3d CONFIG QUIET)
  if(TARGET box3d::box3d)
    add_adapter(box3d box3d::box3d Threads::Threads)
  endif()
  foreach(name bullet fcl ode)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
    if(${name}_FOUND)
      # FCL's flags ask for C++11.
      set_target_properties(PkgConfig::${name} PROPERTIES INTERFACE_COMPILE_OPTIONS "")
      add_adapter(${name} PkgConfig::${name})
    endif()
  endforeach()
  # Debian's CMake package of MuJoCo names a folder that is not there. The adapter is for version 2.
  find_library(MUJOCO_LIBRARY mujoco)
  find_path(MUJOCO_INCLUDE_DIR mujoco/mujoco.h)
  if(MUJOCO_LIBRARY AND EXISTS ${MUJOCO_INCLUDE_DIR}/mujoco/mujoco.h)
    file(STRINGS ${MUJOCO_INCLUDE_DIR}/mujoco/mujoco.h version_2 REGEX "mjVERSION_HEADER 2..$")
    if(version_2)
      add_adapter(mujoco ${MUJOCO_LIBRARY})
      target_include_directories(peer_mujoco SYSTEM PRIVATE ${MUJOCO_INCLUDE_DIR})
    endif()
  endif()
  list(JOIN adapted ", " names)
  message(STATUS "Peers found: ${names}")
endif()

# The program takes any module that it finds for a current one.
file(GLOB stale ${module_folder}/*.so)
foreach(name IN LISTS adapted)
  list(REMOVE_ITEM stale ${module_folder}/${name}.so)
endforeach()
if(stale)
  file(REMOVE ${stale})
endif()

target_compile_definitions(hitbench_bench PRIVATE PEERS_NEED_BACKEND="${needed_backend}")
target_link_libraries(hitbench_bench PRIVATE ${CMAKE_DL_LIBS})
