// Turns the motion of a glTF bone into a clip's travels.
#ifndef CLIPS_ROOT_MOTION_H
#define CLIPS_ROOT_MOTION_H

#include "clips/gltf_bone.h"

// Gives the clip, which has its length, the travels root_x, root_y, root_z and root_yaw.
void root_motion_add(gltf_bone *bone, art_json animation, art_clip *clip);

#endif
