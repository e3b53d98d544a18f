#pragma once

#include <pickray/io/load.hpp>
#include <pickray/io/model.hpp>
#include <pickray/io/part.hpp>
