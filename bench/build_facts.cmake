# Writes what a result file says about the build. The header is touched only when it changes.
set(commit "unknown")
set(commit_time 0)
set(modified false)
find_package(Git QUIET)
if(GIT_FOUND AND EXISTS ${SOURCE_DIR}/.git)
  set(git ${GIT_EXECUTABLE} -C ${SOURCE_DIR} --no-optional-locks)
  execute_process(COMMAND ${git} log -1 --no-show-signature "--format=%H;%ct"
    OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${git} status --porcelain --untracked-files=no
    OUTPUT_VARIABLE changes ERROR_QUIET)
  if(head)
    list(GET head 0 commit)
    list(GET head 1 commit_time)
  endif()
  if(changes)
    set(modified true)
  endif()
endif()
string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" FLAGS "${FLAGS}")
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#define BUILD_COMMIT "@commit@"
#define BUILD_COMMIT_TIME @commit_time@
#define BUILD_MODIFIED @modified@
#define BUILD_COMPILER "@COMPILER@"
#define BUILD_FLAGS "@FLAGS@"
#define BUILD_TYPE "@BUILD_TYPE@"
]])
