// Lets a run on an emulated processor make sure that it tests the path that it is meant to.
#include <pickray/version.hpp>

#include <cstdio>

int main() { std::puts(pickray::instruction_set()); }
