find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Tests spend their time in the libraries under test, so they are built for a quick compile.
add_compile_options(-O0)

tracklens_sources(sources support)
add_library(tracklens_test_support STATIC ${sources})
target_link_libraries(tracklens_test_support PUBLIC tracklens_io tracklens_analysis Qt6::Test)
target_compile_definitions(tracklens_test_support PRIVATE TRACKLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Makes a program and a CTest test of each *Test.cpp in `folder`, linked with the remaining arguments.
# The tests of one folder share one precompiled header.
function(tracklens_add_tests folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;PRECOMPILE")
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*Test.cpp")
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        add_executable(${name} "${file}")
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
        target_link_libraries(${name} PRIVATE tracklens_test_support ${arg_LINK})
        add_dependencies(${name} tracklens-cli)
        if(first)
            target_precompile_headers(${name} REUSE_FROM ${first})
        else()
            set(first ${name})
            target_precompile_headers(${name} PRIVATE <QTest> <filesystem> ${arg_PRECOMPILE})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 600)
    endforeach()
endfunction()

tracklens_add_tests(engine/config LINK tracklens_config)
tracklens_add_tests(engine/reco LINK tracklens_reco rapidcheck)
tracklens_add_tests(engine/analysis LINK tracklens_analysis tracklens_io)

find_package(libzip REQUIRED)
find_package(ZLIB REQUIRED)
tracklens_add_tests(engine/io LINK tracklens_options libzip::zip ZLIB::ZLIB)
tracklens_add_tests(engine/cli LINK tracklens_io)
tracklens_add_tests(engine/tuning LINK tracklens_tuning)
tracklens_add_tests(engine/simulation LINK tracklens_analysis tracklens_io)

# The test builds the example against the installed package; this target puts it under the warnings and the linter.
add_library(tracklens_example OBJECT ../examples/count-tracks/CountTracks.cpp)
target_link_libraries(tracklens_example PRIVATE tracklens_engine)
# Only for the linter.
file(GLOB consumers CONFIGURE_DEPENDS install/consumers/*.cpp)
add_library(tracklens_consumers OBJECT EXCLUDE_FROM_ALL ${consumers})
target_link_libraries(tracklens_consumers PRIVATE tracklens_engine)
target_compile_options(tracklens_consumers PRIVATE -UEIGEN_DONT_VECTORIZE)
add_test(NAME Install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install/run" "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")

if(TRACKLENS_PYTHON)
    add_subdirectory(python)
endif()

if(TRACKLENS_GUI)
    add_test(NAME Layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers")
    find_package(VTK REQUIRED COMPONENTS IOGeometry IOXML)
    tracklens_add_tests(render LINK tracklens_render tracklens_io VTK::IOGeometry VTK::IOXML)
    tracklens_add_tests(gui/model LINK tracklens_gui_model)
    set_tests_properties(ModelTest TasksTest PROPERTIES ENVIRONMENT_MODIFICATION "DISPLAY=unset:;WAYLAND_DISPLAY=unset:")
    add_subdirectory(gui)
endif()
add_subdirectory(soak)
