if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()
find_package(CUDAToolkit REQUIRED)
find_package(TBB REQUIRED)

# The scheduler and the little that it rests on, which spares ThreadSanitizer's users a build of everything.
set(sources core/data/*.cpp core/engine/engine.cpp core/engine/cache/memo.cpp core/engine/cache/tile_cache.cpp
            core/run/scheduler.cpp kernels/runtime/*.cpp)
list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/")
file(GLOB sources CONFIGURE_DEPENDS ${sources})
add_executable(scheduler-tests scheduler_test.cpp ${sources})
target_include_directories(scheduler-tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(scheduler-tests PRIVATE CUDA::cudart_static TBB::tbb GTest::gmock GTest::gtest_main)
add_test(NAME SchedulerAlone COMMAND scheduler-tests --gtest_repeat=20)
