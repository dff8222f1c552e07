# Programs of other people, built against the installed package.
cmake_minimum_required(VERSION 3.28)
project(Consumers LANGUAGES CXX)

find_package(TrackLens 0.1 REQUIRED)
find_package(CLI11 REQUIRED)
link_libraries(TrackLens::engine)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The example as release 0.1 had it.
add_executable(example-0.1 Example01.cpp)

add_executable(names-0.1 Names01.cpp)
target_link_libraries(names-0.1 PRIVATE CLI11::CLI11)

add_executable(neighbour Neighbour.cpp)
target_compile_options(neighbour PRIVATE -O2 -march=native -ffp-contract=fast)
