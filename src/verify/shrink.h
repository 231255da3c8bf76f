// Shrinks the script that shows a fault.
#ifndef VERIFY_SHRINK_H
#define VERIFY_SHRINK_H

#include "analysis/player.h"

// Makes a script as short and plain as the player's work allows, keeping its fault, whose time may change.
void script_shrink(script_player *player, game_script *script, run_fault *fault);

#endif
