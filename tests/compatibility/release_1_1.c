// Uses all that release 1.1 made public in C. Never edit it or its folder: if it fails, a promise has been broken.

#include "release_1_1/binary.h"
#include "release_1_1/check.h"
#include "release_1_1/pointers.h"
#include "release_1_1/queries.h"
#include "release_1_1/scenes.h"

int main(void) {
    CHECK(pickray_version()[0] >= '1' && pickray_instruction_set()[0] != '\0');
    void (*const steps[])(void) = {enumerators, plain_layouts, growing_layouts, cameras,    shapes,  settings,
                                   buffers,     poses,         cutouts,         rays,       filters, nearby,
                                   regions,     pointers,      cycles,          selections, drags,   gizmos};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) steps[i]();
    return 0;
}
