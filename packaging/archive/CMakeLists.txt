# The target `dist`: links this build's objects into a command that needs no library of the system,
# and packs it with the agents. It links each time, as the system's libraries may have changed.
set(libraries_made ${CMAKE_CURRENT_BINARY_DIR}/libraries)
add_custom_target(archive_libraries
  COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} AR=${CMAKE_AR}
    ${CMAKE_CURRENT_SOURCE_DIR}/build_libraries ${libraries_made}
  COMMENT "Making the static libraries that Debian lacks"
  VERBATIM)

add_library(archive_locale OBJECT EXCLUDE_FROM_ALL utf8_locale.cpp)
set(replaced_by_locale -Wl,--wrap=newlocale,--wrap=nl_langinfo,--wrap=wcwidth)

if(PROFCONV_SAMPLER)
  set(agents $<TARGET_FILE:profconv_agent> $<TARGET_FILE:profconv_agent_heap>)
endif()
list(TRANSFORM command_rooms REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE rooms)
list(TRANSFORM command_libraries PREPEND -l OUTPUT_VARIABLE libraries)

if(CMAKE_SYSROOT)
  set(sysroot --sysroot=${CMAKE_SYSROOT})
endif()
separate_arguments(link_flags UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")

set(name profconv-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_target(dist
  COMMAND ${CMAKE_CXX_COMPILER} -o profconv -static-pie -s -pthread ${sysroot} ${link_flags}
    # The linker warns of each function that would load a library of the system after all.
    -Wl,--fatal-warnings,--gc-sections,-z,relro,-z,now,--dependency-file=linked.d
    $<TARGET_OBJECTS:profconv> $<TARGET_OBJECTS:archive_locale> ${replaced_by_locale} ${rooms}
    -L${libraries_made} ${libraries} -lunistring
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pack.py
    ${PROJECT_BINARY_DIR}/${name}.tar.gz --strip ${CMAKE_STRIP} --linked linked.d ${sysroot}
    --programs profconv ${agents}
  COMMENT "Making ${name}.tar.gz"
  COMMAND_EXPAND_LISTS VERBATIM)
add_dependencies(dist profconv archive_libraries archive_locale)
