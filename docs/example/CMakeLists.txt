cmake_minimum_required(VERSION 3.25)
project(Change LANGUAGES CXX)

find_package(Diptych 0.2 REQUIRED)
add_executable(change change.cpp)
target_link_libraries(change PRIVATE Diptych::core)
