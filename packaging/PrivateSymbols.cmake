# Of each inline function and template instance, a linker keeps one copy for the whole program. A program with other
# flags would lend the engine its copies: with fused multiply-adds, or with Eigen's allocator for another alignment.
# So the installed libraries have theirs under other names. Variables, vtables and type information stay shared.
function(tracklens_rename_weak_functions nm objcopy library folder)
    execute_process(COMMAND "${nm}" --defined-only "${library}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
    # W marks a weak function, and n the name of the group that holds the variants of a constructor or destructor.
    string(REGEX MATCHALL " [Wn] _Z[A-Za-z0-9_]+\n" symbols "${table}")
    list(TRANSFORM symbols REPLACE " [Wn] (.+)\n" "\\1 \\1.tracklens\n")
    list(REMOVE_DUPLICATES symbols)
    cmake_path(GET library FILENAME name)
    set(renamings "${folder}/${name}.symbols")
    file(WRITE "${renamings}" ${symbols} "")
    execute_process(COMMAND "${objcopy}" "--redefine-syms=${renamings}" "${library}" "${folder}/${name}"
        COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE "${renamings}")
endfunction()
