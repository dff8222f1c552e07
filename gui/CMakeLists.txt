find_package(Qt6 REQUIRED COMPONENTS Widgets Svg)

# The work is done in the engine, in render/ and in Qt; this code only joins them.
add_compile_options(-O1)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)

# Adds a folder's sources to `target`, as one batch of a unity build.
function(tracklens_add_folder target folder)
    tracklens_sources(sources ${folder})
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${ARGV2})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TRACKLENS_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

add_library(tracklens_gui_model STATIC)
tracklens_add_folder(tracklens_gui_model model model)
target_link_libraries(tracklens_gui_model PUBLIC tracklens_render tracklens_tuning tracklens_options Qt6::Gui)

add_library(tracklens_gui STATIC)
tracklens_add_folder(tracklens_gui widgets widgets)
tracklens_add_folder(tracklens_gui shell shell)
target_link_libraries(tracklens_gui PUBLIC tracklens_gui_model Qt6::Widgets PRIVATE Qt6::Svg)
target_precompile_headers(tracklens_gui PRIVATE Precompiled.h)

macro(tracklens_feature folder entry)
    tracklens_add_folder(tracklens_gui features/${folder} ${folder})
    string(APPEND calls "    void ${entry}(Model&, Shell&);\n    ${entry}(model, shell);\n")
endmacro()
include(features/Features.cmake)
file(CONFIGURE OUTPUT Features.cpp CONTENT
    "#include \"gui/shell/Shell.h\"\nnamespace tracklens::gui {\nvoid addFeatures(Model& model, Shell& shell) {\n${calls}}\n}\n")
target_sources(tracklens_gui PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/Features.cpp")

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(tracklens_gui icons PREFIX /icons BASE "${PROJECT_SOURCE_DIR}/resources/icons" FILES ${icons})

add_executable(tracklens main.cpp)
target_link_libraries(tracklens PRIVATE tracklens_gui)
target_compile_definitions(tracklens PRIVATE TRACKLENS_VERSION="${PROJECT_VERSION}")
target_compile_options(tracklens PRIVATE -O0)
