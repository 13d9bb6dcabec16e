cmake_minimum_required(VERSION 3.16)
project(hello C)

find_package(anystream 0.1 REQUIRED)
find_package(anystream REQUIRED) # as another part of a large project would
file(WRITE "${CMAKE_BINARY_DIR}/plugin-folder" "${anystream_PLUGIN_DIR}")

add_executable(hello hello.c)
target_link_libraries(hello PRIVATE anystream::anystream)

if(TARGET anystream::static)
  add_executable(hello-static hello.c)
  target_link_libraries(hello-static PRIVATE anystream::static)
endif()
