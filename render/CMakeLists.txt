find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOXML RenderingCore RenderingOpenGL2)
find_package(nlohmann_json REQUIRED)

tracklens_sources(sources .)
add_library(tracklens_render STATIC ${sources})
set_target_properties(tracklens_render PROPERTIES UNITY_BUILD ${TRACKLENS_UNITY} UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(tracklens_render PUBLIC tracklens_reco PRIVATE ${VTK_LIBRARIES} nlohmann_json::nlohmann_json)
vtk_module_autoinit(TARGETS tracklens_render MODULES ${VTK_LIBRARIES})
# These are run once for a file, and are slow to optimise.
file(GLOB exporters export/*.cpp)
set_source_files_properties(${exporters} PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(export/VideoFile.cpp PROPERTIES COMPILE_OPTIONS -O1)
find_package(VTK REQUIRED COMPONENTS IOOggTheora)
target_link_libraries(tracklens_render PUBLIC tracklens_analysis PRIVATE tracklens_simulation VTK::IOOggTheora)
