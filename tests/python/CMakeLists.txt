function(tracklens_python_test name)
    add_test(NAME ${name} COMMAND "${TRACKLENS_PYTHON}" -m pytest -q -rs -p no:cacheprovider ${ARGN}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python/site-packages:${PROJECT_BINARY_DIR}/lib/tracklens/python")
endfunction()

tracklens_python_test(PythonImporters test_convert.py test_importer_processes.py test_importers.py)
tracklens_python_test(PythonPackage test_package.py)
tracklens_python_test(Promises test_promises.py)
if(TRACKLENS_GUI)
    tracklens_python_test(PythonWindow test_window.py)
endif()
