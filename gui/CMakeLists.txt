find_package(Qt6 REQUIRED COMPONENTS Widgets Svg)

# The work is done in the engine, in render/ and in Qt; this code only joins them.
add_compile_options(-O1)

tracklens_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tracklens_gui STATIC ${sources})
set_target_properties(tracklens_gui PROPERTIES AUTOMOC ON)
target_link_libraries(tracklens_gui PUBLIC tracklens_render tracklens_analysis tracklens_io Qt6::Widgets PRIVATE Qt6::Svg)
target_link_libraries(tracklens_gui PUBLIC tracklens_tuning)
target_precompile_headers(tracklens_gui PRIVATE Precompiled.h)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(tracklens_gui icons PREFIX /icons BASE "${PROJECT_SOURCE_DIR}/resources/icons" FILES ${icons})

add_executable(tracklens main.cpp)
target_link_libraries(tracklens PRIVATE tracklens_gui)
target_compile_definitions(tracklens PRIVATE TRACKLENS_VERSION="${PROJECT_VERSION}")
target_compile_options(tracklens PRIVATE -O0)
