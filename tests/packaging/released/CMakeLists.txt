cmake_minimum_required(VERSION 3.25)
project(Released LANGUAGES CXX)

find_package(Diptych REQUIRED)
add_executable(released-program released_program.cpp)
target_compile_options(released-program PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Werror)
target_link_libraries(released-program PRIVATE diptych_core diptych_io diptych_data diptych_kernels)

add_executable(program-0.2 ../../commands/released/0.2/program.cpp)
target_link_libraries(program-0.2 PRIVATE Diptych::core)
