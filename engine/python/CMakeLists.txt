set(Python_EXECUTABLE "${TRACKLENS_PYTHON}")
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# The build tree has the layout of an installation. The programs find the importers, and the Python that runs them,
# in lib/tracklens; the package finds the programs four folders up.
set(private "${PROJECT_BINARY_DIR}/lib/tracklens")
set(package "${PROJECT_BINARY_DIR}/lib/python/site-packages/tracklens")
file(MAKE_DIRECTORY "${private}" "${package}")
file(CREATE_LINK "${Python_EXECUTABLE}" "${private}/python3" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${private}/python" SYMBOLIC)
file(GLOB modules CONFIGURE_DEPENDS tracklens/*.py tracklens/*.pyi tracklens/py.typed)
foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()

tracklens_sources(sources bindings)
nanobind_add_module(tracklens_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(tracklens_python PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY "${package}"
    UNITY_BUILD ${TRACKLENS_UNITY} INSTALL_RPATH "$ORIGIN/../../.." INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)
target_compile_options(tracklens_python PRIVATE -O1)
target_link_libraries(tracklens_python PRIVATE tracklens_commands)
# Another module of the process, such as ACTS's, must neither lend nor borrow Eigen's functions or the CUDA runtime.
target_link_options(tracklens_python PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)

set(destination lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/tracklens)
install(TARGETS tracklens_python DESTINATION ${destination})
install(FILES ${modules} DESTINATION ${destination})
install(DIRECTORY tracklens_importers DESTINATION lib/tracklens/python FILES_MATCHING PATTERN *.py
    PATTERN __pycache__ EXCLUDE)
install(CODE "
    set(python \"${Python_EXECUTABLE}\")
    cmake_path(IS_PREFIX CMAKE_INSTALL_PREFIX \"\${python}\" NORMALIZE is_inside)
    if(is_inside)
        cmake_path(RELATIVE_PATH python BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/lib/tracklens\")
    endif()
    file(CREATE_LINK \"\${python}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/tracklens/python3\" SYMBOLIC)")
