# Each fuzz_*.c is a libFuzzer target. Every build compiles them, and one made by scripts/fuzz links them too.
add_library(fuzz_harness OBJECT harness.c mutate.c parts.c)
target_link_libraries(fuzz_harness PUBLIC support)

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)
if(NOT QUIRE_SANITIZE MATCHES fuzzer)
  target_sources(fuzz_harness PRIVATE ${fuzz_sources})
  return()
endif()

# What the harness does is no coverage. And clang 14 does not define the macro by which the arenas know to poison.
target_compile_options(fuzz_harness PRIVATE -fno-sanitize=fuzzer-no-link)
target_compile_options(support PRIVATE -fno-sanitize=fuzzer-no-link)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/base/arena.c TARGET_DIRECTORY objects
  PROPERTY COMPILE_DEFINITIONS __SANITIZE_ADDRESS__)

foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_harness)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

file(GLOB server_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/mcp/*.c ${PROJECT_SOURCE_DIR}/src/preview/*.c
  ${PROJECT_SOURCE_DIR}/src/http/*.c)
target_sources(fuzz_mcp PRIVATE ${server_sources})
target_link_libraries(fuzz_mcp PRIVATE ${PICTURES_LIBRARIES})
