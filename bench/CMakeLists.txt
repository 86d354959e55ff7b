# Floors for the benchmarks. They are built only by name.
add_executable(simdjson_pass EXCLUDE_FROM_ALL simdjson_pass.cpp)
target_link_libraries(simdjson_pass PRIVATE simdjson::simdjson)
