# Embeds the page's files. Its modules are joined into one script, which is why no two of them may
# declare the same top-level name, and only main.js may run anything as it loads.
block()
  set(page ${CMAKE_CURRENT_LIST_DIR})
  file(GLOB inputs CONFIGURE_DEPENDS ${page}/core/* ${page}/ui/*)
  set(header ${PROJECT_BINARY_DIR}/generated/page_text.h)
  add_custom_command(OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${header} -P ${page}/embed.cmake
    DEPENDS ${inputs} ${page}/embed.cmake
    COMMENT "Embedding the page")
  target_sources(profconv_formats PRIVATE ${header})
endblock()
