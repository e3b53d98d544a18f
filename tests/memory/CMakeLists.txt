pickray_optimise_tests()

# A program of its own, because it replaces the global operator new.
pickray_sources(sources .)
pickray_add_test(allocation_tests SOURCES ${sources} LIBRARIES pickray_oracle LABELS core)
