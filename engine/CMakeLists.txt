find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# All of the engine, as other projects see it: TrackLens::engine.
add_library(tracklens_engine INTERFACE)
set_target_properties(tracklens_engine PROPERTIES EXPORT_NAME engine)
target_compile_features(tracklens_engine INTERFACE cxx_std_20)

# One static library per folder, so that the linker keeps the layers apart.
function(tracklens_engine_library folder)
    tracklens_sources(sources ${folder})
    add_library(tracklens_${folder} STATIC ${sources})
    target_link_libraries(tracklens_${folder} ${ARGN})
    target_link_libraries(tracklens_engine INTERFACE tracklens_${folder})
    install(TARGETS tracklens_${folder} EXPORT TrackLens DESTINATION lib/tracklens)
endfunction()

tracklens_engine_library(model PUBLIC Eigen3::Eigen)
target_include_directories(tracklens_model PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include/tracklens>)
# The same arithmetic, in the same order, wherever a cut or a fit is compiled.
target_compile_options(tracklens_model PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
target_compile_definitions(tracklens_model PUBLIC EIGEN_DONT_VECTORIZE EIGEN_SCALAR_MADD_USE_FMA=0)

tracklens_engine_library(config PUBLIC tracklens_model)

tracklens_engine_library(simulation PUBLIC tracklens_model)

tracklens_engine_library(backend PUBLIC tracklens_model PRIVATE TBB::tbb)
# No SIMD vector is passed between code for different instruction sets, so their calling convention does not matter.
target_compile_options(tracklens_backend PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi;-fno-math-errno;-fno-trapping-math>")

tracklens_engine_library(reco PUBLIC tracklens_config tracklens_backend PRIVATE ${CMAKE_DL_LIBS})
# The hot loops are vectorised by hand; the compiler's own attempts only slow the fits.
set_source_files_properties(reco/CpuExecutor.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

tracklens_engine_library(analysis PUBLIC tracklens_reco)

if(CMAKE_CUDA_COMPILER)
    target_sources(tracklens_backend PRIVATE backend/CudaBackend.cu)
    target_sources(tracklens_reco PRIVATE reco/CudaExecutor.cu)
    set_source_files_properties(backend/PinnedMemory.cpp reco/CpuExecutor.cpp PROPERTIES
        COMPILE_DEFINITIONS TRACKLENS_HAS_CUDA)
    string(REGEX REPLACE "-real|-virtual" "" architectures "${CMAKE_CUDA_ARCHITECTURES}")
    list(JOIN architectures " " architectures)
    set_source_files_properties(reco/CudaReport.cpp PROPERTIES COMPILE_DEFINITIONS
        "TRACKLENS_CUDA_BUILD=\"CUDA ${CMAKE_CUDA_COMPILER_VERSION}, built for ${architectures}\"")
    target_include_directories(tracklens_backend SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_compile_options(tracklens_backend PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr>"
        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror,-ffp-contract=off>")
endif()

foreach(package CLI11 FastFloat libdeflate libzip toml11 ZLIB)
    find_package(${package} REQUIRED)
endforeach()
# CLI11's functions are compiled once, not in every file that declares an option.
foreach(part App Argv Config Encoding ExtraValidators Formatter Option Split StringTools TypeTools Validators)
    string(APPEND cli11_source "#include <CLI/impl/${part}_inl.hpp>\n")
endforeach()
file(CONFIGURE OUTPUT Cli11.cpp CONTENT "#include <CLI/CLI.hpp>\n${cli11_source}")
add_library(tracklens_cli11 STATIC "${CMAKE_CURRENT_BINARY_DIR}/Cli11.cpp")
target_link_libraries(tracklens_cli11 PUBLIC $<BUILD_LOCAL_INTERFACE:CLI11::CLI11>)
target_compile_definitions(tracklens_cli11 PUBLIC $<BUILD_INTERFACE:CLI11_COMPILE>)
target_compile_options(tracklens_cli11 PRIVATE -O0)

tracklens_engine_library(io PUBLIC tracklens_config tracklens_cli11
    PRIVATE $<BUILD_LOCAL_INTERFACE:FastFloat::fast_float> libdeflate::libdeflate_shared libzip::zip
    $<BUILD_LOCAL_INTERFACE:toml11::toml11> ZLIB::ZLIB)
target_link_libraries(tracklens_io PUBLIC tracklens_simulation)
include(io/Bundle.cmake)
tracklens_bundle("${CMAKE_CURRENT_BINARY_DIR}/BundledFiles.cpp")
target_sources(tracklens_io PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/BundledFiles.cpp")
set_source_files_properties(io/CommonOptions.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(io/text/Toml.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(io/text/Rows.cpp io/text/Decoding.cpp PROPERTIES COMPILE_OPTIONS -O3)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_BINARY_DIR}/share/tracklens" SYMBOLIC)

tracklens_engine_library(conditions PUBLIC tracklens_reco tracklens_io)

tracklens_engine_library(tuning PUBLIC tracklens_analysis tracklens_conditions)

tracklens_sources(sources cli)
add_executable(tracklens-cli ${sources})
target_link_libraries(tracklens-cli PRIVATE tracklens_io tracklens_analysis nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(tracklens-cli PRIVATE <CLI/CLI.hpp>)
target_compile_options(tracklens-cli PRIVATE -O0)
target_link_libraries(tracklens-cli PRIVATE tracklens_tuning)
set_source_files_properties(cli/main.cpp cli/DoctorCommand.cpp cli/RunFile.cpp PROPERTIES
    COMPILE_DEFINITIONS TRACKLENS_VERSION="${PROJECT_VERSION}")
