# Every build runs the short versions; ./run soak builds the same programs with sanitizers.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(Races Races.cpp QtOrdering.cpp)
target_link_libraries(Races PRIVATE tracklens_test_support tracklens_analysis)
set(POOL_START _ZN11QThreadPool5startEP9QRunnablei)
set(POOL_END _ZN11QThreadPoolD1Ev)
string(CONCAT INVOKE _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeE
    xPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE)
foreach(name POOL_START POOL_END INVOKE)
    set_property(SOURCE QtOrdering.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${name}="${${name}}")
    target_link_options(Races PRIVATE LINKER:--wrap=${${name}})
endforeach()
add_test(NAME Races COMMAND Races 2)

# Optimising instrumented code takes long, so only the reconstruction gets it.
foreach(layer io analysis tuning render gui_model gui)
    if(CMAKE_BUILD_TYPE STREQUAL "Soak" AND TARGET tracklens_${layer})
        target_compile_options(tracklens_${layer} PRIVATE -O0)
    endif()
endforeach()

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    foreach(header info parallel_for task_arena task_group)
        file(CONFIGURE OUTPUT oneapi/tbb/${header}.h CONTENT "#include \"tests/soak/PlainThreads.h\"\n")
    endforeach()
    target_include_directories(tracklens_backend BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()

if(NOT TRACKLENS_GUI)
    target_sources(Races PRIVATE ../../gui/model/Tasks.cpp ../../gui/model/Reconstructor.cpp)
    set_target_properties(Races PROPERTIES AUTOMOC ON)
    return()
endif()
target_link_libraries(Races PRIVATE tracklens_gui_model)

find_package(Qt6 REQUIRED COMPONENTS Widgets)
add_executable(Soak Soak.cpp Hands.cpp RandomUser.cpp Watchdog.cpp)
target_link_libraries(Soak PRIVATE tracklens_gui tracklens_test_support)

add_test(NAME Soak COMMAND Soak --seconds 0 --steps 40)
add_test(NAME SoakSeesAHang COMMAND sh -c "\"$0\" --plant hang; echo status $?" $<TARGET_FILE:Soak>)
add_test(NAME SoakSeesALeak COMMAND Soak --seconds 0 --steps 0 --plant leak --journal /dev/null)
set_tests_properties(SoakSeesAHang PROPERTIES PASS_REGULAR_EXPRESSION "the window hangs.*status 134")
set_tests_properties(SoakSeesALeak PROPERTIES PASS_REGULAR_EXPRESSION "FAILED: memory grows")
set_tests_properties(Soak SoakSeesAHang SoakSeesALeak PROPERTIES RESOURCE_LOCK display TIMEOUT 600)
