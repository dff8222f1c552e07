cmake_minimum_required(VERSION 3.28)
project(CountTracks LANGUAGES CXX)

find_package(TrackLens 0.1 REQUIRED)
add_executable(count-tracks CountTracks.cpp)
target_link_libraries(count-tracks PRIVATE TrackLens::engine)
