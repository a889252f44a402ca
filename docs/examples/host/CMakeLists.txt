cmake_minimum_required(VERSION 3.22)
project(host C)
find_package(quire REQUIRED)

add_executable(host host.c)
target_link_libraries(host PRIVATE quire::quire)

add_executable(host_static host.c)
target_link_libraries(host_static PRIVATE quire::static)
