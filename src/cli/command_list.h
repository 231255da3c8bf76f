// The commands, in the order of `stance --help`. Included wherever COMMAND(name) is defined.

// Checking
COMMAND(lint)

// Building and running
COMMAND(build)

// Looking
COMMAND(clips)

// Editing
COMMAND(fmt)
COMMAND(lsp)
