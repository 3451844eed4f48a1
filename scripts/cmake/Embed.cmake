# hitbench_embed(OUTPUT NAME FILE...) writes C source in which each NAME is an array of its FILE's
# bytes and a NUL.
function(hitbench_embed output)
  set(source "")
  while(ARGN)
    list(POP_FRONT ARGN name file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND source "static const unsigned char ${name}[] = {${bytes}0};\n")
  endwhile()
  file(CONFIGURE OUTPUT ${output} CONTENT "${source}")
endfunction()
