find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

if(TRACKLENS_PYTHON) # the module is a shared library
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endif()

# All of the engine, as other projects see it: TrackLens::engine.
add_library(tracklens_engine INTERFACE)
set_target_properties(tracklens_engine PROPERTIES EXPORT_NAME engine)
target_compile_features(tracklens_engine INTERFACE cxx_std_20)

# One static library per folder, so that the linker keeps the layers apart. A source with flags of its own is
# compiled outside the batches.
function(tracklens_engine_library folder)
    cmake_path(GET folder FILENAME name)
    set(library tracklens_${name})
    tracklens_sources(sources ${folder})
    add_library(${library} STATIC ${sources})
    set_target_properties(${library} PROPERTIES UNITY_BUILD ${TRACKLENS_UNITY} UNITY_BUILD_BATCH_SIZE 18)
    target_link_libraries(${library} ${ARGN})
    target_link_libraries(tracklens_engine INTERFACE ${library})
endfunction()

tracklens_engine_library(model PUBLIC Eigen3::Eigen)
target_include_directories(tracklens_model PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include/tracklens>)
# The same arithmetic, in the same order, in all of our targets. No flag reaches those who use the installed package.
target_compile_options(tracklens_model PUBLIC "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>>")
target_compile_definitions(tracklens_model PUBLIC "$<BUILD_INTERFACE:EIGEN_DONT_VECTORIZE;EIGEN_SCALAR_MADD_USE_FMA=0>")

tracklens_engine_library(config PUBLIC tracklens_model)

tracklens_engine_library(simulation PUBLIC tracklens_model)

tracklens_engine_library(backend PUBLIC tracklens_model PRIVATE TBB::tbb)
# No SIMD vector is passed between code for different instruction sets, so their calling convention does not matter.
target_compile_options(tracklens_backend PUBLIC
    "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi;-fno-math-errno;-fno-trapping-math>>")

tracklens_engine_library(reco PUBLIC tracklens_config tracklens_backend PRIVATE ${CMAKE_DL_LIBS})
# The hot loops are vectorised by hand; the compiler's own attempts only slow the fits.
set_source_files_properties(reco/CpuExecutor.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(CMAKE_CUDA_COMPILER)
    target_sources(tracklens_backend PRIVATE backend/CudaBackend.cu)
    target_sources(tracklens_reco PRIVATE reco/CudaExecutor.cu)
    set_source_files_properties(backend/CudaBackend.cu reco/CudaExecutor.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_source_files_properties(backend/PinnedMemory.cpp reco/CpuExecutor.cpp PROPERTIES
        COMPILE_DEFINITIONS TRACKLENS_HAS_CUDA)
    string(REGEX REPLACE "-real|-virtual" "" architectures "${CMAKE_CUDA_ARCHITECTURES}")
    list(JOIN architectures " " architectures)
    set_source_files_properties(reco/CudaReport.cpp PROPERTIES COMPILE_DEFINITIONS
        "TRACKLENS_CUDA_BUILD=\"CUDA ${CMAKE_CUDA_COMPILER_VERSION}, built for ${architectures}\"")
    target_include_directories(tracklens_backend SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    set(cuda_flags --fmad=false --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-ffp-contract=off)
    if(TRACKLENS_WERROR)
        list(APPEND cuda_flags --Werror=all-warnings -Xcompiler=-Werror)
    endif()
    target_compile_options(tracklens_backend PUBLIC "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>>")
endif()

foreach(package FastFloat libdeflate libzip toml11 ZLIB)
    find_package(${package} REQUIRED)
endforeach()
tracklens_engine_library(io PUBLIC tracklens_config tracklens_simulation
    PRIVATE $<BUILD_LOCAL_INTERFACE:FastFloat::fast_float> libdeflate::libdeflate_shared libzip::zip
    $<BUILD_LOCAL_INTERFACE:toml11::toml11> ZLIB::ZLIB)
include(io/Bundle.cmake)
tracklens_bundle("${CMAKE_CURRENT_BINARY_DIR}/BundledFiles.cpp")
target_sources(tracklens_io PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/BundledFiles.cpp")
set_source_files_properties(io/text/Toml.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(io/text/Rows.cpp io/text/Decoding.cpp PROPERTIES COMPILE_OPTIONS -O3)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_BINARY_DIR}/share/tracklens" SYMBOLIC)

tracklens_engine_library(analysis PUBLIC tracklens_reco tracklens_io)

tracklens_engine_library(conditions PUBLIC tracklens_analysis)

tracklens_engine_library(tuning PUBLIC tracklens_conditions)

find_package(CLI11 REQUIRED)
# CLI11's functions are compiled once, not in every file that declares an option.
foreach(part App Argv Config Encoding ExtraValidators Formatter Option Split StringTools TypeTools Validators)
    string(APPEND cli11_source "#include <CLI/impl/${part}_inl.hpp>\n")
endforeach()
file(CONFIGURE OUTPUT Cli11.cpp CONTENT "#include <CLI/CLI.hpp>\n${cli11_source}")
add_library(tracklens_cli11 STATIC "${CMAKE_CURRENT_BINARY_DIR}/Cli11.cpp")
target_link_libraries(tracklens_cli11 PUBLIC $<BUILD_LOCAL_INTERFACE:CLI11::CLI11>)
target_compile_definitions(tracklens_cli11 PUBLIC $<BUILD_INTERFACE:CLI11_COMPILE>)
target_compile_options(tracklens_cli11 PRIVATE -O0)

# The options of both programs. Nothing else in the engine uses it, so a program that does not gets no CLI11.
tracklens_engine_library(cli/options PUBLIC tracklens_io tracklens_cli11)
target_compile_options(tracklens_options PRIVATE -O0)
target_include_directories(tracklens_options INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/packaging/forwarding>")

# The commands register themselves, so they are linked as objects. Python uses their options and reports too.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(tracklens_commands OBJECT ${sources})
set_target_properties(tracklens_commands PROPERTIES UNITY_BUILD ${TRACKLENS_UNITY} UNITY_BUILD_BATCH_SIZE 14)
target_link_libraries(tracklens_commands PUBLIC
    tracklens_options tracklens_tuning nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(tracklens_commands PRIVATE -O0)
target_compile_definitions(tracklens_commands PUBLIC TRACKLENS_VERSION="${PROJECT_VERSION}")
add_executable(tracklens-cli cli/main.cpp)
target_link_libraries(tracklens-cli PRIVATE tracklens_commands)
target_compile_options(tracklens-cli PRIVATE -O0)

if(TRACKLENS_PYTHON)
    add_subdirectory(python)
endif()
