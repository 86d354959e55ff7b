file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(profconv_formats STATIC ${sources})
target_link_libraries(profconv_formats
  PUBLIC profconv_convert
  PRIVATE simdjson::simdjson protobuf::libprotobuf-lite ZLIB::ZLIB PkgConfig::deflate)
target_include_directories(profconv_formats SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)

# A format that generates sources says how in its own folder.
file(GLOB generators CONFIGURE_DEPENDS */generate.cmake)
foreach(generator IN LISTS generators)
  include(${generator})
endforeach()

file(GLOB rows CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */format.h)
list(REMOVE_ITEM rows common/format.h)
list(TRANSFORM rows REPLACE "(.*)/format.h" "#include \"formats/\\1/format.h\"\n" OUTPUT_VARIABLE includes)
list(TRANSFORM rows REPLACE "(.*)/format.h" "\\1::format()," OUTPUT_VARIABLE calls)
string(JOIN "" text ${includes} "#define PROFCONV_FORMAT_ROWS " ${calls} "\n")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/format_rows.h CONTENT "${text}")
