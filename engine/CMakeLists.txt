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
target_compile_definitions(tracklens_model PUBLIC EIGEN_DONT_VECTORIZE)

tracklens_engine_library(config PUBLIC tracklens_model)

tracklens_engine_library(reco PUBLIC tracklens_config PRIVATE TBB::tbb)
