# Which sources go into what. Both the Makefile and CMakeLists.txt read this file, so each list is plain words on one
# line. A word is a file under src/, or a folder there with every C file in it, at any depth.
#
# A source that no list names is one of the tools, which the command and the tests link. Of system/posix and
# system/windows, a build takes the one that it is for.

RUNTIME_PARTS := table rig runtime
NOT_RUNTIME_PARTS := table/encode.c table/spelling.c
# These two are each compiled as one file, which has its own copy of the few helpers that it shares with the runtime.
RECORD_PARTS := runtime/load/memory.c record table/spelling.c
ATTACH_PARTS := system/socket.c system/note.c runtime/load/memory.c table/bytes.c attach
COMPILER_PARTS := table base syntax clips model emit compiler system/posix/files.c system/windows/files.c system/windows/native.c
COMMAND_PARTS := cli

# These have build rules of their own.
SEPARATE_PARTS := record attach debugger/http web
