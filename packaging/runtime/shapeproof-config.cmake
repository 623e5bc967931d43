# shapeproof::runtime checks every graph; link it ahead of ggml.
# shapeproof::check is the archive with sp_check_graph, for a program that links ggml statically.
get_filename_component(_shapeproof_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET shapeproof::runtime)
    # A program need not call it, and the linker would then drop it.
    add_library(shapeproof::runtime SHARED IMPORTED)
    set_target_properties(shapeproof::runtime PROPERTIES
        IMPORTED_LOCATION "${_shapeproof_prefix}/lib/libshapeproof.so"
        IMPORTED_SONAME libshapeproof.so
        INTERFACE_INCLUDE_DIRECTORIES "${_shapeproof_prefix}/include"
        INTERFACE_LINK_OPTIONS "LINKER:--no-as-needed")

    add_library(shapeproof::check STATIC IMPORTED)
    set_target_properties(shapeproof::check PROPERTIES
        IMPORTED_LOCATION "${_shapeproof_prefix}/lib/libshapeproof_check.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_shapeproof_prefix}/include"
        INTERFACE_LINK_LIBRARIES "-l:libjansson.so.4;-pthread;${CMAKE_DL_LIBS}")
endif()

unset(_shapeproof_prefix)
