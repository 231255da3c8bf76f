// The commands, in the order of `stance --help`. Included wherever COMMAND(name) is defined.

#ifdef STANCE_BUILD_ONLY // for the NuGet package, whose command must need none of the others' libraries
COMMAND(build)
#else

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

#endif
