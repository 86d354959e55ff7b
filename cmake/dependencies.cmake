# Libraries from the system. tools/packages.txt has their Debian packages.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(Protobuf REQUIRED)
find_package(simdjson REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(pugixml REQUIRED)
find_package(FastFloat REQUIRED)
find_path(simde_headers simde/x86/sse2.h REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# re2.pc asks for C++11, which would override our standard.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# The shared libarchive loads libxml2 and ICU, which adds over 2 ms to every start. So the few parts
# that we use are linked statically, where the system has them so.
pkg_check_modules(archive REQUIRED libarchive)
add_library(profconv_libarchive INTERFACE)
target_include_directories(profconv_libarchive SYSTEM INTERFACE ${archive_INCLUDE_DIRS})
find_library(static_archive_library libarchive.a HINTS ${archive_LIBRARY_DIRS})
pkg_check_modules(archive_needs IMPORTED_TARGET nettle liblz4 liblzma)
if(static_archive_library AND archive_needs_FOUND)
  target_link_libraries(profconv_libarchive INTERFACE
    ${static_archive_library} PkgConfig::archive_needs PkgConfig::zstd ZLIB::ZLIB bz2)
else()
  target_link_libraries(profconv_libarchive INTERFACE ${archive_LINK_LIBRARIES})
endif()

# What the command is made of, for linking it statically. In both lists, each needs only those after it.
set(command_rooms cli engine formats sampler native convert)
if(NOT PROFCONV_SAMPLER)
  list(REMOVE_ITEM command_rooms sampler)
endif()
list(TRANSFORM command_rooms PREPEND profconv_)
set(command_libraries boost_program_options simdjson protobuf-lite pugixml deflate dw elf iberty re2
  xxhash isal archive nettle lz4 lzma bz2 zstd z fmt)
