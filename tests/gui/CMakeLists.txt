find_package(Qt6 REQUIRED COMPONENTS Widgets)

add_library(tracklens_test_window STATIC TestWindow.cpp)
target_link_libraries(tracklens_test_window PUBLIC tracklens_gui tracklens_test_support)
target_compile_definitions(tracklens_test_window INTERFACE TRACKLENS_PROGRAM="$<TARGET_FILE:tracklens>")
add_dependencies(tracklens_test_window tracklens)

tracklens_add_tests(. LINK tracklens_test_window PRECOMPILE [["gui/Precompiled.h"]])

foreach(scale 1.5 2)
    add_test(NAME PickingAtScale${scale} COMMAND ViewsTest picksWhatIsDrawnUnderThePointer)
    set_tests_properties(PickingAtScale${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
endforeach()
# Two windows at once would take the keyboard from each other.
get_directory_property(window_tests TESTS)
set_tests_properties(${window_tests} PROPERTIES RESOURCE_LOCK display)

foreach(name WindowBenchmark AnalysisBenchmark ContactSheet ManualPictures)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE tracklens_test_window)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endforeach()
