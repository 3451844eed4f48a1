find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(Jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/scenes/examples/")
add_library(hitbench_scenes STATIC ${sources})
hitbench_options(hitbench_scenes)
target_include_directories(hitbench_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(hitbench_scenes SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_link_libraries(hitbench_scenes
  PUBLIC hitbench::core PkgConfig::Jansson OpenMP::OpenMP_C m
  PRIVATE PkgConfig::utf8proc)
