# The compiler options of every hitbench target. They come after a host project's own, so they win.
function(hitbench_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE
    # Identical bits: no fused or reordered arithmetic.
    -fno-fast-math -ffp-contract=off -fno-math-errno
    # Keeps code layout from moving timings.
    -falign-functions=64
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${HITBENCH_WERROR}>:-Werror>)
endfunction()
