#include <pickray/version.hpp>

#define PICKRAY_QUOTE(major, minor, patch) #major "." #minor "." #patch
#define PICKRAY_DOTTED(major, minor, patch) PICKRAY_QUOTE(major, minor, patch)

namespace pickray {

const char* version() { return PICKRAY_DOTTED(PICKRAY_VERSION_MAJOR, PICKRAY_VERSION_MINOR, PICKRAY_VERSION_PATCH); }

} // namespace pickray
