# cmake -DPROGRAM=FILE -DFOLDER=DIR [-DSTRIP=TOOL] -P Portable.cmake
# Copies the program and every library but the system's own.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so")
file(COPY "${PROGRAM}" ${libraries} DESTINATION "${FOLDER}" FOLLOW_SYMLINK_CHAIN)
cmake_path(GET PROGRAM FILENAME name)
file(RPATH_SET FILE "${FOLDER}/${name}" NEW_RPATH "$ORIGIN")
if(STRIP)
    file(GLOB large "${FOLDER}/${name}" "${FOLDER}/libstdc++.so.*.*")
    execute_process(COMMAND "${STRIP}" --strip-debug ${large} COMMAND_ERROR_IS_FATAL ANY)
endif()
