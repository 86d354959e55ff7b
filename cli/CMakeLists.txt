file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main.cpp$")
if(NOT PROFCONV_SAMPLER)
  list(FILTER sources EXCLUDE REGEX "/cli/(record/|commands/(record|probes))")
endif()
# A library, so that the fuzzers can reach its parsers.
add_library(profconv_cli STATIC ${sources})
target_link_libraries(profconv_cli PUBLIC profconv_formats PRIVATE Boost::program_options)
set_source_files_properties(main.cpp commands/jfrconv.cpp
  PROPERTIES COMPILE_DEFINITIONS PROFCONV_VERSION="${PROJECT_VERSION}")
if(PROFCONV_SAMPLER)
  target_link_libraries(profconv_cli PUBLIC profconv_sampler)
  target_compile_definitions(profconv_cli INTERFACE PROFCONV_SAMPLER)
endif()

add_executable(profconv main.cpp)
set_target_properties(profconv PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(profconv PRIVATE profconv_cli)
install(TARGETS profconv)
