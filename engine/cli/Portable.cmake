# cmake -DPROGRAM=FILE -DFOLDER=DIR -P Portable.cmake: copies the program and every library but the system's own.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so")
file(COPY "${PROGRAM}" ${libraries} DESTINATION "${FOLDER}" FOLLOW_SYMLINK_CHAIN)
