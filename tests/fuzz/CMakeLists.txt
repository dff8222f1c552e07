# Every build compiles the fuzzer, so that it keeps up with the readers; only ./run fuzz links it.
add_library(tracklens_fuzz OBJECT ReaderFuzzer.cpp)
target_link_libraries(tracklens_fuzz PUBLIC tracklens_io)
if(TRACKLENS_FUZZ)
    add_executable(ReaderFuzzer)
    target_link_libraries(ReaderFuzzer PRIVATE tracklens_fuzz)
    target_link_options(ReaderFuzzer PRIVATE -fsanitize=fuzzer)
endif()
