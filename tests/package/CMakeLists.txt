# A game that uses hitbench: from git if given HITBENCH_URL, and else as installed.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(HITBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(hitbench GIT_REPOSITORY ${HITBENCH_URL} GIT_TAG main)
  FetchContent_MakeAvailable(hitbench)
else()
  find_package(hitbench 0.1 REQUIRED)
  add_executable(game_shared game.c)
  target_link_libraries(game_shared PRIVATE hitbench::shared)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE hitbench::core)
