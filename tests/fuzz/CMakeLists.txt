# Every build compiles the fuzzers, so that they keep up with the readers; only ./run fuzz links them.
set(instrumented -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)

function(tracklens_fuzzer name library)
    add_library(${name}Code OBJECT ${name}.cpp)
    target_link_libraries(${name}Code PUBLIC ${library})
    target_compile_options(${name}Code PRIVATE -O0)
    if(TRACKLENS_FUZZ)
        target_compile_options(${name}Code PRIVATE ${instrumented})
        add_executable(${name})
        target_link_libraries(${name} PRIVATE ${name}Code)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined)
    endif()
endfunction()

tracklens_fuzzer(ReaderFuzzer tracklens_io)
if(TRACKLENS_GUI)
    tracklens_fuzzer(WindowFuzzer tracklens_gui)
endif()
if(NOT TRACKLENS_FUZZ)
    return()
endif()

# Only the readers get the sanitizers, which are slow to compile.
foreach(layer model config simulation io)
    target_compile_options(tracklens_${layer} PRIVATE ${instrumented})
endforeach()
foreach(layer gui_model gui)
    target_compile_options(tracklens_${layer} PRIVATE -O0)
endforeach()
set(readers engine/analysis/tables/Filter.cpp engine/tuning/SearchFile.cpp gui/model/SessionFile.cpp
    gui/features/lessons/Lesson.cpp gui/features/lessons/Measures.cpp)
list(TRANSFORM readers PREPEND "${PROJECT_SOURCE_DIR}/")
set_source_files_properties(${readers} TARGET_DIRECTORY tracklens_analysis tracklens_gui
    PROPERTIES COMPILE_OPTIONS "${instrumented}" SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
