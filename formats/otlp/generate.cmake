include(${PROJECT_SOURCE_DIR}/formats/common/protobuf.cmake)
add_format_messages(otlp)
