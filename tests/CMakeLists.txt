# Each test_*.c is one program. Those named test_real_* use the real sandbox and LibreOffice, and have the label "real".
pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka libpng)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c faults/sweep.c faults/system_calls.c)
add_library(support STATIC ${support_sources})
target_include_directories(support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(support PUBLIC QUIRE_PROGRAM="$<TARGET_FILE:quire>" QUIRE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(support PUBLIC libquire PkgConfig::TESTING)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(name MATCHES "^test_real_")
    set_tests_properties(${name} PROPERTIES LABELS real)
  endif()
endforeach()
target_link_options(test_faults_memory PRIVATE -Wl,--wrap=context_allocate,--wrap=context_allocate_zeroed)

add_subdirectory(fuzz)
