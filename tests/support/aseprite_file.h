// Writes a small file in Aseprite's own format.
#ifndef TESTS_SUPPORT_ASEPRITE_FILE_H
#define TESTS_SUPPORT_ASEPRITE_FILE_H

#include "base/buffer.h"

// Four frames, of 1, 10, 100 and 1000 ms, the last by the header's default. The tags are `all`, over them
// all, and `spin`, a reverse ping-pong over frames 1 and 2 that repeats twice. The cel of frame 1 has the
// user data `hit`, and frame 3's is linked to it. The tags, a layer, and a cel in a hidden group have user
// data too.
buffer sample_aseprite_file(arena *memory);

#endif
