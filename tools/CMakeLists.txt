# Tests of the checking machinery itself.

add_test(NAME tools.matrix
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_matrix.py)

add_subdirectory(canary)
