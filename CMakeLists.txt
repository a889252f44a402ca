cmake_minimum_required(VERSION 3.22)
project(quire VERSION 0.1.0 DESCRIPTION "Office-document tools for AI agents" LANGUAGES C CXX ASM)

option(QUIRE_TESTS "Build the tests" OFF)
option(QUIRE_WERROR "Treat warnings as errors" OFF)
set(QUIRE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Moving the two words of a slice as one vector makes the processor wait for the stores before it.
set(CMAKE_C_FLAGS_RELEASE "-O2 -fno-tree-slp-vectorize -g1 -D_FORTIFY_SOURCE=2")
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_definitions(_GNU_SOURCE QUIRE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fstack-protector-strong)
add_link_options(-Wl,--as-needed -Wl,-z,relro)
if(QUIRE_WERROR)
  add_compile_options(-Werror)
endif()
if(QUIRE_SANITIZE)
  add_compile_options(-fsanitize=${QUIRE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${QUIRE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  icu-uc libcjson libcmark-gfm libisal libpcre2-8 libseccomp libutf8proc libxml-2.0 libzip nettle sqlite3 zlib)

include(scripts/embed.cmake)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|mcp|preview|http)/[^/]*$")
quire_embed(resource_source)

add_library(objects OBJECT ${library_sources} ${resource_source})
# HarfBuzz is loaded when text is first measured, so only its headers are needed.
pkg_check_modules(HARFBUZZ REQUIRED harfbuzz)
target_include_directories(objects SYSTEM PRIVATE ${HARFBUZZ_INCLUDE_DIRS})
target_include_directories(objects PUBLIC include PRIVATE src)
target_link_libraries(objects PUBLIC PkgConfig::LIBRARIES cmark-gfm-extensions Threads::Threads m)

add_library(libquire STATIC)
add_library(libquire_shared SHARED)
target_link_libraries(libquire PUBLIC objects)
target_link_libraries(libquire_shared PRIVATE objects)
set_target_properties(libquire libquire_shared PROPERTIES OUTPUT_NAME quire)
set_target_properties(libquire_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c src/cli/*.cpp src/mcp/*.c src/preview/*.c src/http/*.c)
add_executable(quire ${program_sources})
target_include_directories(quire PRIVATE src)
# Only the server reads PNG and writes JPEG. As shared libraries they would slow the start of every command.
pkg_check_modules(PICTURES REQUIRED libjpeg libpng)
target_include_directories(quire SYSTEM PRIVATE ${PICTURES_INCLUDE_DIRS})
target_link_libraries(quire PRIVATE libquire -Wl,-Bstatic ${PICTURES_LIBRARIES} -Wl,-Bdynamic z m)

include(scripts/package/install.cmake)

if(QUIRE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
