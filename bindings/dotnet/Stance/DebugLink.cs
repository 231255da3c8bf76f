// Attaches a game to `stance debug`. This needs the native attach library, which a shipped game can leave out.
using System.Runtime.InteropServices;

namespace Stance;

/// <summary>
/// Shows groups in the page of <c>stance debug</c>, which can then watch, steer and reload them. It never blocks and has no
/// thread, and the game and the debugger may start and end in any order. It belongs to the thread that has its groups.
/// </summary>
public sealed unsafe class DebugLink : IDisposable
{
    private static readonly Native.EditHandler EditDelegate = Edit;
    private static readonly Native.Namer NameDelegate = Name;

    private readonly List<Group> groups = [];
    private GCHandle self;
    private IntPtr pointer;
    private IntPtr lastName; // native text, which must outlive the callback that gives it

    /// <param name="game">The name under which the page lists the game.</param>
    /// <param name="url">
    /// What <c>stance debug</c> prints. The default is the variable STANCE_DEBUG, or else the debugger that this user started last.
    /// </param>
    public DebugLink(string? game = null, string? url = null)
    {
        self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
        fixed (byte* gameText = Utf8.Of(game), urlText = Utf8.Of(url))
        {
            var options = new Native.DebuggerOptions
            {
                size = (uint)sizeof(Native.DebuggerOptions),
                game = gameText,
                url = urlText,
                context = (IntPtr)self,
                on_edit = Marshal.GetFunctionPointerForDelegate(EditDelegate),
                name_instance = Marshal.GetFunctionPointerForDelegate(NameDelegate),
            };
            Native.Error error;
            pointer = Native.stance_debugger_create(&options, &error);
            if (pointer == IntPtr.Zero)
            {
                throw StanceException.Of(error, "Cannot attach to the debugger");
            }
        }
    }

    ~DebugLink() => Destroy();

    /// <summary>Says whether the debugger is connected, and if not, why.</summary>
    public string State => Utf8.Read(Held(Native.stance_debugger_status(pointer)));

    /// <summary>Lists a group in the page until it is removed or disposed. The default name is that of its chart.</summary>
    public void Add(Group group, string? name = null)
    {
        CheckUsable();
        group.CheckNotAsking("Cannot add the group");
        fixed (byte* text = Utf8.Of(name))
        {
            group.Check(Native.stance_debugger_add_group(pointer, group.Pointer, text), "Cannot add the group");
        }
        groups.RemoveAll(known => known.IsDisposed || known == group);
        groups.Add(group);
        group.Observers.Add(this);
        group.KnownBools.ForgetAll();
    }

    public void Remove(Group group)
    {
        CheckUsable();
        if (groups.Remove(group))
        {
            _ = Native.stance_debugger_remove_group(pointer, group.Pointer);
            group.Observers.Remove(this);
        }
    }

    /// <summary>Call it once a frame. It sends what has happened, does what the user asks, and returns whether it is connected.</summary>
    public bool Update()
    {
        CheckUsable();
        bool isConnected = Native.stance_debugger_update(pointer) != 0;
        GC.KeepAlive(this);
        return isConnected;
    }

    /// <summary>Disconnects, and lets go of what the user has held or paused.</summary>
    public void Dispose()
    {
        if (pointer != IntPtr.Zero)
        {
            CheckUsable();
        }
        groups.ForEach(group => group.Observers.Remove(this));
        Destroy();
        GC.SuppressFinalize(this);
    }

    [MonoPInvokeCallback(typeof(Native.EditHandler))]
    private static Status Edit(IntPtr group, byte* table, nuint size, IntPtr context)
    {
        try
        {
            using Chart chart = Chart.Load(new ReadOnlySpan<byte>(table, (int)size));
            LinkOf(context).GroupAt(group).Reload(chart);
            return Status.Ok;
        }
        catch (Exception failure)
        {
            return (failure as StanceException)?.Status ?? Status.Memory;
        }
    }

    [MonoPInvokeCallback(typeof(Native.Namer))]
    private static IntPtr Name(IntPtr group, ulong handle, IntPtr context)
    {
        DebugLink link = LinkOf(context);
        Marshal.FreeCoTaskMem(link.lastName);
        link.lastName = IntPtr.Zero;
        try
        {
            Native.Instance instance = Native.stance_instance_of(group, handle);
            return link.lastName = Marshal.StringToCoTaskMemUTF8(link.GroupAt(group).Companions.Find(instance.Slot, instance.Generation).Name);
        }
        catch (OutOfMemoryException)
        {
            return IntPtr.Zero;
        }
    }

    private static DebugLink LinkOf(IntPtr context) => (DebugLink)GCHandle.FromIntPtr(context).Target!;

    private Group GroupAt(IntPtr group) => groups.Find(known => known.Pointer == group)!;

    private byte* Held(byte* result)
    {
        GC.KeepAlive(this);
        return result;
    }

    private void CheckUsable()
    {
        if (pointer == IntPtr.Zero)
        {
            throw new ObjectDisposedException(nameof(DebugLink));
        }
        foreach (Group group in groups)
        {
            group.CheckNotAsking("Cannot use the debug link");
        }
    }

    // The native library may be missing, and a finalizer must not throw.
    private void Destroy()
    {
        if (pointer != IntPtr.Zero)
        {
            Native.stance_debugger_destroy(pointer);
        }
        Marshal.FreeCoTaskMem(lastName);
        pointer = lastName = IntPtr.Zero;
        if (self.IsAllocated)
        {
            self.Free();
        }
    }
}
