cmake_minimum_required(VERSION 3.25)
project(profconv VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "converter and viewer for profiles, with a sampling profiler")

option(PROFCONV_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROFCONV_WERROR "Treat warnings as errors" OFF)
include(CMakeDependentOption)
cmake_dependent_option(PROFCONV_SAMPLER "Build the record and probes commands" ON
  "LINUX;CMAKE_SYSTEM_PROCESSOR MATCHES x86_64|aarch64" OFF)
set(PROFCONV_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
cmake_dependent_option(PROFCONV_STATIC_LIBRARIES "Link static libraries into the command" OFF
  "LINUX;NOT PROFCONV_SANITIZE;NOT CMAKE_CROSSCOMPILING" OFF)
# pip sets this through pyproject.toml. Python cannot load a sanitized module.
cmake_dependent_option(PROFCONV_PYTHON "Build the Python package" ${PROFCONV_TESTS}
  "NOT PROFCONV_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(PROFCONV_WERROR)
  add_compile_options(-Werror)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang 19 reports a call inside GCC 12's std::stable_sort.
    add_compile_options(-Wno-deprecated-declarations)
  endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these falsely, for `"text" + std::string` and for std::optional.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes the sources of a group, which are compiled as one, for headers.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  # Collecting its own garbage less often saves it about a fifteenth of its time.
  add_compile_options(--param=ggc-min-heapsize=800000)
  # A group is so large that it would stop inlining early: that costs JFR 2 to 8% in instructions.
  add_compile_options(--param=inline-unit-growth=400)
endif()
if(PROFCONV_SANITIZE)
  add_compile_options(-fsanitize=${PROFCONV_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${PROFCONV_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/rooms.cmake)

add_subdirectory(libconvert)
add_subdirectory(viewer)
add_subdirectory(native)
add_subdirectory(formats)
if(PROFCONV_SAMPLER)
  add_subdirectory(sampler)
endif()
add_subdirectory(engine)
add_subdirectory(api)
add_subdirectory(cli)
add_subdirectory(bench)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  add_subdirectory(packaging)
endif()
if(PROFCONV_TESTS)
  enable_testing()
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()
