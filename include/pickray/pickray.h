// The C99 interface. A name means what its C++ twin does, where the .hpp headers give the details.
// pickray/c/base.h has the rules that hold for every call.
#pragma once

#include <pickray/c/base.h>
#include <pickray/c/camera.h>
#include <pickray/c/gizmo.h>
#include <pickray/c/mesh.h>
#include <pickray/c/pointer.h>
#include <pickray/c/query.h>
#include <pickray/c/scene.h>
