# find_package(TrackLens) defines the target TrackLens::engine.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3)
find_dependency(libdeflate)
find_dependency(libzip)
find_dependency(TBB)
find_dependency(Threads)
find_dependency(ZLIB)
include("${CMAKE_CURRENT_LIST_DIR}/TrackLensTargets.cmake")
