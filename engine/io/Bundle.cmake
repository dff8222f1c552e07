# Writes `output`, a source file that holds the detectors and presets, so that the programs need no files beside them.
function(tracklens_bundle output)
    file(GLOB files CONFIGURE_DEPENDS
        "${PROJECT_SOURCE_DIR}/resources/detectors/*.toml" "${PROJECT_SOURCE_DIR}/resources/presets/*.toml")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        file(READ "${file}" text)
        string(APPEND entries "{\"${folder}\", \"${name}\", R\"toml(${text})toml\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "engine/io/BundledFiles.h"
std::span<const tracklens::BundledFile> tracklens::bundledFiles() {
    static constexpr BundledFile files[] = {@entries@};
    return files;
}
]])
endfunction()
