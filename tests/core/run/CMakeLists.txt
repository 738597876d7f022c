if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()

# The tests of all that has threads of its own.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(thread-tests ${sources} ../results.cpp ../../support/sanitizer/plain_threads.cpp)
target_link_libraries(thread-tests PRIVATE test_support diptych_folders GTest::gtest_main)
add_test(NAME Threads COMMAND thread-tests --gtest_filter=-*AnyRecipe*:Growth.*)
