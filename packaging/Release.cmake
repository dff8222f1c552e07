# cmake -C Release.cmake: the settings of the conda package and of the archive.
# Code for X.0 also runs on X.6, X.9 and so on. The last entry adds PTX, which a driver compiles for later cards.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120 CACHE STRING "")
set(TRACKLENS_TESTS OFF CACHE BOOL "")
