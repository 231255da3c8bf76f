# A game outside the checkout. checks.sh puts the sources and the charts beside this file.
cmake_minimum_required(VERSION 3.20)
project(game C)
if(STANCE_SOURCE)
  add_subdirectory("${STANCE_SOURCE}" stance)
else()
  find_package(stance 1.0 REQUIRED)
endif()

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE stance::stance)
stance_add_charts(hello EMBED STRIP character.chart importer.chart)

add_executable(modder modder.c)
target_link_libraries(modder PRIVATE stance::compiler)

add_executable(tester tester.c)
target_link_libraries(tester PRIVATE stance::attach)
