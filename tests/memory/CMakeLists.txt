pickray_optimise_tests()

# A program of its own, because it replaces the global operator new.
pickray_add_test(allocation_tests SOURCES heap.cpp failure_test.cpp memory_test.cpp LIBRARIES pickray_oracle LABELS core)
