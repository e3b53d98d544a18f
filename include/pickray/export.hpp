#pragma once

// PICKRAY_SHARED comes with the CMake target and the pkg-config file of a shared build.
#if defined(PICKRAY_SHARED) && defined(_WIN32)
#if defined(PICKRAY_BUILDING_CORE)
#define PICKRAY_API __declspec(dllexport)
#else
#define PICKRAY_API __declspec(dllimport)
#endif
#if defined(PICKRAY_BUILDING_IO)
#define PICKRAY_IO_API __declspec(dllexport)
#else
#define PICKRAY_IO_API __declspec(dllimport)
#endif
#elif defined(PICKRAY_SHARED)
#define PICKRAY_API __attribute__((visibility("default")))
#define PICKRAY_IO_API __attribute__((visibility("default")))
#else
#define PICKRAY_API
#define PICKRAY_IO_API
#endif
