# The hitbench program: a library that the tests also link, and main.
pkg_check_modules(popt REQUIRED IMPORTED_TARGET GLOBAL popt)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET GLOBAL hwloc)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_package(benchmark REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/bench/(peers/adapters|limits/kernels)/|/bench/cli/main\\.c$")
add_library(hitbench_bench STATIC ${sources})
hitbench_options(hitbench_bench)
target_link_libraries(hitbench_bench
  PUBLIC hitbench_scenes PkgConfig::popt PkgConfig::hwloc PkgConfig::xxHash
  PRIVATE benchmark::benchmark)
target_include_directories(hitbench_bench PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

# For the limits that `profile` shows: peak loops on each backend, and kernels that count their work.
hitbench_add_kernels(hitbench_bench limits/kernels/peak_kernels.c)
set(counted pair_kernels.c response_kernels.c character/particles.c character/colliders.c)
list(TRANSFORM counted PREPEND ${PROJECT_SOURCE_DIR}/core/kernels/)
hitbench_kernel_objects(hitbench_counting counting ${counted})
target_compile_options(hitbench_counting PRIVATE -Og)
set_target_properties(hitbench_counting PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_sources(hitbench_bench PRIVATE $<TARGET_OBJECTS:hitbench_counting>)
target_link_libraries(hitbench_bench PRIVATE hitbench_internal)

# Each cli/<name>_command.c defines `const command <name>_command`.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*_command.c)
list(TRANSFORM commands REPLACE "^(.*)\\.c$" "X(\\1)")
list(JOIN commands " " commands)
file(CONFIGURE OUTPUT command_list.h CONTENT "#define EACH_COMMAND(X) ${commands}\n")

# The golden digests go into the program, so that it can verify wherever it is installed.
set(golden ${PROJECT_SOURCE_DIR}/results/golden_digests.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${golden})
file(STRINGS ${golden} golden_rows REGEX "^[^#]")
list(TRANSFORM golden_rows REPLACE "^([^ ]+) +([0-9]+) +([0-9]+) +([0-9a-f]+)$"
  "{\"\\1\", \\2, \\3, 0x\\4U},")
list(JOIN golden_rows "\n" golden_rows)
file(CONFIGURE OUTPUT golden_rows.inc CONTENT "${golden_rows}\n")

# So does all that a report needs.
find_file(CHART_JS NAMES chart.umd.js chart.min.js REQUIRED
  PATHS /usr PATH_SUFFIXES share/javascript/chart.js)
include(${PROJECT_SOURCE_DIR}/scripts/cmake/Embed.cmake)
hitbench_embed(page_assets.inc chart_js ${CHART_JS}
  page_js ${CMAKE_CURRENT_SOURCE_DIR}/report/page/page.js
  page_css ${CMAKE_CURRENT_SOURCE_DIR}/report/page/page.css)

# The commit is looked up at every build, as it changes without any CMake file changing.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_target_property(flags hitbench_bench COMPILE_OPTIONS)
list(FILTER flags INCLUDE REGEX "^-f")
list(JOIN flags " " flags)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${flags}" flags)
add_custom_target(hitbench_build_facts BYPRODUCTS build_facts.h VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=build_facts.h
    "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" "-DFLAGS=${flags}"
    -DBUILD_TYPE=${CMAKE_BUILD_TYPE} -P ${CMAKE_CURRENT_SOURCE_DIR}/build_facts.cmake)
add_dependencies(hitbench_bench hitbench_build_facts)

add_executable(hitbench cli/main.c)
hitbench_options(hitbench)
target_link_libraries(hitbench PRIVATE hitbench_bench)
# Callgrind finds the function to count by its name, even once the program is stripped.
target_link_options(hitbench PRIVATE LINKER:--export-dynamic-symbol=hitbench_counted_run)
set_target_properties(hitbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_subdirectory(peers)

# How tests start the program: by its path, after the emulator's words in a cross build.
set(words ${CMAKE_CROSSCOMPILING_EMULATOR} ${PROJECT_BINARY_DIR}/hitbench)
list(JOIN words "\", \"" words)
file(CONFIGURE OUTPUT program_words.h CONTENT "#define PROGRAM_WORDS \"${words}\"\n")
