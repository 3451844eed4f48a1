if(NOT PROJECT_IS_TOP_LEVEL)
  # Unoptimised kernels would make a game's Debug build unplayable. This also cancels -Ofast.
  set(HITBENCH_OPTIMIZATION -O3 CACHE STRING "hitbench's optimisation level in a host project")
endif()

# The compiler options of every hitbench target. They come after a host project's own, so they win.
function(hitbench_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE
    ${HITBENCH_OPTIMIZATION}
    # Identical bits: no fused or reordered arithmetic, and no inlining into code that allows it.
    -ffp-contract=off -fno-fast-math -fno-math-errno -fno-lto
    # Keeps code layout from moving timings.
    -falign-functions=64)
  if(PROJECT_IS_TOP_LEVEL)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${HITBENCH_WERROR}>:-Werror>)
  else()
    # A host's own warnings and -Werror are for its own code.
    target_compile_options(${target} PRIVATE -w)
  endif()
endfunction()
