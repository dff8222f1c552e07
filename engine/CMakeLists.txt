find_package(Eigen3 REQUIRED)
find_package(TBB REQUIRED)

# One static library per folder, so that the linker keeps the layers apart.
function(tracklens_engine_library folder)
    tracklens_sources(sources ${folder})
    add_library(tracklens_${folder} STATIC ${sources})
    target_link_libraries(tracklens_${folder} ${ARGN})
endfunction()

tracklens_engine_library(model PUBLIC Eigen3::Eigen)
target_include_directories(tracklens_model PUBLIC "${PROJECT_SOURCE_DIR}")
# The same arithmetic, in the same order, wherever a cut or a fit is compiled.
target_compile_options(tracklens_model PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
target_compile_definitions(tracklens_model PUBLIC EIGEN_DONT_VECTORIZE EIGEN_SCALAR_MADD_USE_FMA=0)

tracklens_engine_library(config PUBLIC tracklens_model)

tracklens_engine_library(backend PUBLIC tracklens_model PRIVATE TBB::tbb)
# These let the cuts be vectorised, and change no value.
target_compile_options(tracklens_backend PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd;-fno-math-errno;-fno-trapping-math>")

tracklens_engine_library(reco PUBLIC tracklens_config tracklens_backend)
set_source_files_properties(reco/CpuExecutor.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>")

tracklens_engine_library(analysis PUBLIC tracklens_reco)

if(CMAKE_CUDA_COMPILER)
    target_sources(tracklens_backend PRIVATE backend/CudaBackend.cu)
    target_sources(tracklens_reco PRIVATE reco/CudaExecutor.cu)
    target_compile_definitions(tracklens_reco PRIVATE TRACKLENS_HAS_CUDA)
    target_compile_options(tracklens_backend PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr>"
        "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror,-ffp-contract=off>")
endif()
