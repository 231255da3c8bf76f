// The structs, callbacks and constants of the C headers that a user does not see. tests/dotnet holds them to the headers.
#pragma warning disable CS0649 // Only the runtime writes some of these fields.
using System.Numerics;
using System.Runtime.InteropServices;

namespace Stance;

internal static unsafe partial class Native
{
    public const uint NoIndex = uint.MaxValue;
    public const uint GroupCheckNever = 1 << 0;
    public const uint GroupNoSleep = 1 << 1;
    public const uint SnapshotTrusted = 1 << 0;
    public const uint SaveAnyChart = 1 << 1;
    public const uint CompileStrip = 1 << 0;
    public const uint SeverityError = 0;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void BatchPredicate(IntPtr* users, byte* answers, nuint count, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate byte FileReader(byte* path, IntPtr* bytes, nuint* size, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void Writer(byte* text, nuint length, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate Status EditHandler(IntPtr group, byte* table, nuint size, IntPtr context);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate IntPtr Namer(IntPtr group, ulong handle, IntPtr context);

    public static uint Trust(bool trusted) => trusted ? SnapshotTrusted : 0;

    public struct Error
    {
        public Status status;
        public byte* message;
    }

    // The slot and the generation are one word. As two, they are stored apart and then loaded as one for each call, and
    // the processor's stall on that takes longer than a setter.
    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    public readonly struct Instance(IntPtr group, ulong place)
    {
        public readonly IntPtr group = group;
        public readonly ulong place = place;

        public uint Slot => (uint)place;

        public uint Generation => (uint)(place >> 32);
    }

    public struct Item
    {
        public ulong id;
        public long length;
        public byte* name, file;
        public uint line, index;
        public Traits flags;
        public uint parent;
        public DataType type;
        public uint first, count, reserved;
    }

    public struct Report
    {
        public long time;
        public ulong id, layer, previous;
        public long fade, start;
        public double rate;
        public Instance instance;
        public IntPtr user;
        public byte* name, layer_name, file;
        public Value* arguments;
        public uint argument_count;
        public ReportKind kind;
        public uint index, layer_index, line;
        public Status status;
        public uint loop, reserved;
        public ulong handle;
        public ItemKind item_kind;
        public Traits flags;
    }

    // Without the allocator and the callbacks, which follow in C.
    public struct GroupOptions
    {
        public uint size, flags, capacity;
        public Reports reports;
        public uint report_room, event_room;
    }

    public struct RecorderOptions
    {
        public uint size, memory;
        public long keep;
        public byte* name;
    }

    public struct DebuggerOptions
    {
        public uint size, flags;
        public byte* game, url;
        public IntPtr allocator, context, on_edit, name_instance;
    }

    public struct CompileOptions
    {
        public uint size, flags;
        public IntPtr allocator;
        public byte* name;
        public IntPtr read, context;
    }

    public struct Diagnostic
    {
        public byte* file, code, message, help;
        public uint severity, line, column, end_line, end_column, reserved;
    }

    // Some runtimes pass a Vector2 in another way than a struct of two floats.
    public readonly struct RigVector(Vector2 vector)
    {
        public readonly float x = vector.X, y = vector.Y;

        public Vector2 Value => new(x, y);
    }
}
