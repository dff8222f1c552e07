# What `cmake --install` puts where. Nothing in the tree names its own place, so it can be moved.
include(CMakePackageConfigHelpers)

set(programs tracklens-cli)
if(TRACKLENS_GUI)
    list(APPEND programs tracklens)
    install(FILES packaging/tracklens.desktop DESTINATION share/applications)
    install(FILES resources/icons/tracklens.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
add_custom_target(programs)
add_dependencies(programs ${programs})
if(TRACKLENS_PYTHON)
    add_dependencies(programs tracklens_python)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION bin)
install(DIRECTORY resources/ DESTINATION share/tracklens PATTERN icons EXCLUDE)
install(DIRECTORY docs examples DESTINATION share/doc/tracklens PATTERN make EXCLUDE)
install(FILES README.md CHANGELOG.md CITATION.cff CONTRIBUTING.md DESTINATION share/doc/tracklens)

install(DIRECTORY engine DESTINATION include/tracklens FILES_MATCHING PATTERN *.h PATTERN *.cuh
    PATTERN cli EXCLUDE PATTERN python EXCLUDE)
install(DIRECTORY engine/cli/options DESTINATION include/tracklens/engine/cli FILES_MATCHING PATTERN *.h)
# Headers that have moved since a release, at their old paths.
install(DIRECTORY packaging/forwarding/engine DESTINATION include/tracklens)

get_target_property(libraries tracklens_engine INTERFACE_LINK_LIBRARIES)
install(TARGETS tracklens_engine tracklens_cli11 ${libraries} EXPORT TrackLens DESTINATION lib/tracklens)
install(SCRIPT packaging/PrivateSymbols.cmake)
foreach(library IN LISTS libraries)
    install(CODE "tracklens_rename_weak_functions(\"${CMAKE_NM}\" \"${CMAKE_OBJCOPY}\"
        \"$<TARGET_FILE:${library}>\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/tracklens\")")
endforeach()
if(CMAKE_CUDA_COMPILER)
    # With the runtime beside the engine, a program that uses it needs no CUDA toolkit.
    find_library(TRACKLENS_CUDART cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
    file(REAL_PATH "${TRACKLENS_CUDART}" cudart)
    install(FILES "${cudart}" DESTINATION lib/tracklens)
    target_link_libraries(tracklens_backend INTERFACE
        "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/tracklens/libcudart_static.a;Threads::Threads;dl;rt>")
endif()
install(EXPORT TrackLens NAMESPACE TrackLens:: FILE TrackLensTargets.cmake DESTINATION lib/cmake/TrackLens)
write_basic_package_version_file(TrackLensConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/TrackLensConfig.cmake "${PROJECT_BINARY_DIR}/TrackLensConfigVersion.cmake"
    DESTINATION lib/cmake/TrackLens)

# build/portable can be copied to a host that has nothing installed; the archive adds the samples to it.
set_target_properties(tracklens-cli PROPERTIES BUILD_RPATH "$ORIGIN")
set(gather "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:tracklens-cli> "-DCMAKE_OBJDUMP=${CMAKE_OBJDUMP}")
add_custom_target(portable VERBATIM
    COMMAND ${gather} -DFOLDER=portable -P "${PROJECT_SOURCE_DIR}/packaging/Portable.cmake")
set(archive tracklens-cli-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_target(archive VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -rf ${archive}
    COMMAND ${gather} -DFOLDER=${archive}/bin "-DSTRIP=${CMAKE_STRIP}"
        -P "${PROJECT_SOURCE_DIR}/packaging/Portable.cmake"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/resources" ${archive}/share/tracklens
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/docs" ${archive}/share/doc/tracklens/docs
    COMMAND "${CMAKE_COMMAND}" -E tar czf ${archive}.tar.gz ${archive}
    COMMAND "${CMAKE_COMMAND}" -E echo "Made ${PROJECT_BINARY_DIR}/${archive}.tar.gz")
