# Floors for the benchmarks. They are built only by name.
add_executable(simdjson_pass EXCLUDE_FROM_ALL simdjson_pass.cpp)
target_link_libraries(simdjson_pass PRIVATE simdjson::simdjson)
add_executable(varint_floor EXCLUDE_FROM_ALL varint_floor.cpp)
