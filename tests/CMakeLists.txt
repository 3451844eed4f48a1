pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Every test_*.c is a cmocka program. The other C files are helpers that all of them may use.
file(GLOB_RECURSE helpers CONFIGURE_DEPENDS *.c)
list(FILTER helpers EXCLUDE REGEX "/tests/(.*/)?test_[^/]*$|/tests/(fuzz|package)/")
add_library(hitbench_test_support STATIC ${helpers})
hitbench_options(hitbench_test_support)
target_link_libraries(hitbench_test_support PUBLIC
  hitbench_bench hitbench_internal PkgConfig::cmocka)
target_compile_definitions(hitbench_test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(hitbench_test_support hitbench)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "test_([^/]*)\\.c$" "\\1" name ${source})
  string(REPLACE "/" "_" target test_${name})
  add_executable(${target} ${source})
  hitbench_options(${target})
  target_link_libraries(${target} PRIVATE hitbench_test_support)
  add_test(NAME ${name} COMMAND ${target})
endforeach()

target_link_options(test_cli_wrong_bit PRIVATE LINKER:--wrap=hit_contact_batch)

# An example is built as a user would build it, on the public library alone, and must exit with 0.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/examples/*.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  hitbench_options(example_${name})
  target_link_libraries(example_${name} PRIVATE hitbench::core m)
  add_test(NAME examples/${name} COMMAND example_${name})
endforeach()

add_subdirectory(fuzz)
