// The commands, in the order of `stance --help`. Included wherever COMMAND(name) is defined.

// Checking
COMMAND(lint)
COMMAND(verify)

// Building and running
COMMAND(build)
COMMAND(run)
COMMAND(test)

// Looking
COMMAND(graph)
COMMAND(view)
COMMAND(debug)
COMMAND(dump)
COMMAND(clips)

// Editing
COMMAND(fmt)
COMMAND(lsp)
