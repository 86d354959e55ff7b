if(NOT PROFCONV_SAMPLER)
  set(needs_sampler "record|probes")
endif()
# A library, so that the fuzzers can reach its parsers.
add_room(profconv_cli EXCEPT "^main.cpp$" ${needs_sampler})
target_link_libraries(profconv_cli PUBLIC profconv_engine PRIVATE Boost::program_options)
target_compile_definitions(profconv_cli PUBLIC PROFCONV_VERSION="${PROJECT_VERSION}")
if(PROFCONV_SAMPLER)
  target_compile_definitions(profconv_cli INTERFACE PROFCONV_SAMPLER)
endif()

add_executable(profconv main.cpp)
set_target_properties(profconv PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(profconv PRIVATE profconv_cli)
install(TARGETS profconv)

# Each shared library adds to every start, and these together are a sixth of a small conversion. Their
# static forms come first on the link line, so the linker then drops the shared ones as unneeded.
if(PROFCONV_STATIC_LIBRARIES)
  target_link_libraries(profconv PRIVATE ${command_rooms})
  foreach(name IN LISTS command_libraries)
    find_library(static_${name}_library lib${name}.a)
    if(static_${name}_library)
      target_link_libraries(profconv PRIVATE ${static_${name}_library})
    endif()
  endforeach()
  target_link_options(profconv PRIVATE LINKER:--as-needed)
endif()
