# Tests of the checking machinery itself.

foreach(name ctags layers long_run matrix mistakes run stored wait_patterns)
  forkjoin_unittest(tools.${name} test_${name}.py)
endforeach()
