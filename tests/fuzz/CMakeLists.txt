# Each fuzz_<reader>.c is a libFuzzer target under scripts/fuzz. In any other build it is a test
# that replays inputs/<reader>/: the seeds, and everything that a fuzzer has found.
option(HITBENCH_FUZZ "Link the fuzz targets with libFuzzer" OFF)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
foreach(source IN LISTS targets)
  string(REGEX REPLACE "^fuzz_(.*)\\.c$" "\\1" reader ${source})
  add_executable(fuzz_${reader} ${source} support.c)
  hitbench_options(fuzz_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE hitbench_bench)
  if(HITBENCH_FUZZ)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${reader} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${reader}/*)
    add_test(NAME fuzz/${reader} COMMAND fuzz_${reader} ${inputs})
  endif()
endforeach()
