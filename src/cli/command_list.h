// The commands, in the order of `stance --help`. Included wherever COMMAND(name) is defined.

// Checking

// Building and running

// Looking
COMMAND(clips)

// Editing
COMMAND(fmt)
