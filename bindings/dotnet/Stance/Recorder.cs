// Keeps the latest of what a game has done to an instance.
using System.Runtime.InteropServices;
using System.Text;

namespace Stance;

/// <summary>
/// Records an instance in fixed memory, from any moment on and through restores, loads and reloads. It gives a scenario that
/// <c>stance run</c> and the viewer replay. It belongs to the thread that has its group.
/// </summary>
public sealed unsafe class Recorder : IDisposable
{
    private static readonly Native.Writer CopyDelegate = Copy;
    private static readonly IntPtr CopyPointer = Marshal.GetFunctionPointerForDelegate(CopyDelegate);

    private readonly Group group;
    private IntPtr pointer;

    /// <param name="instance">Whom to record.</param>
    /// <param name="keep">How much to keep, if it fits. The default is 30 seconds.</param>
    /// <param name="bytes">The memory for it, at least 16 KiB. The default is 1 MiB.</param>
    /// <param name="name">The scenario's name.</param>
    public Recorder(Instance instance, Duration keep = default, int bytes = 0, string? name = null)
    {
        group = instance.Group;
        group.CheckNotAsking("Cannot record");
        group.Check(!instance.IsAlive ? Status.Stale : bytes < 0 ? Status.Argument : Status.Ok, "Cannot record");
        fixed (byte* text = Utf8.Of(name))
        {
            var options = new Native.RecorderOptions { size = (uint)sizeof(Native.RecorderOptions), memory = (uint)bytes, keep = keep.Flicks, name = text };
            Native.Error error;
            pointer = Native.stance_recorder_create(instance.Raw, &options, &error);
            group.Observers.Add(pointer != IntPtr.Zero ? this : throw StanceException.Of(error, "Cannot record"));
        }
    }

    ~Recorder() => Destroy();

    /// <summary>The text of a <c>.scenario</c> with what is kept now. It works after the instance or its group is gone.</summary>
    public string GetScenario()
    {
        // The first pass only measures, so that the callback allocates nothing and cannot throw.
        var bytes = new byte[Write(default)];
        fixed (byte* start = bytes)
        {
            Write(new Output { Bytes = start, Capacity = bytes.Length });
        }
        return Encoding.UTF8.GetString(bytes);
    }

    public void Dispose()
    {
        group.CheckNotAsking("Cannot dispose the recorder");
        group.Observers.Remove(this);
        Destroy();
        GC.SuppressFinalize(this);
    }

    [MonoPInvokeCallback(typeof(Native.Writer))]
    private static void Copy(byte* text, nuint length, IntPtr context)
    {
        var output = (Output*)context;
        if ((long)length <= output->Capacity - output->Size)
        {
            Buffer.MemoryCopy(text, output->Bytes + output->Size, length, length);
        }
        output->Size += (long)length;
    }

    private void Destroy() => Native.stance_recorder_destroy(Interlocked.Exchange(ref pointer, IntPtr.Zero));

    private long Write(Output output)
    {
        Status status = Native.stance_recorder_write(
            pointer != IntPtr.Zero ? pointer : throw new ObjectDisposedException(nameof(Recorder)), CopyPointer, (IntPtr)(&output));
        GC.KeepAlive(this);
        return status == Status.Ok ? output.Size : throw StanceException.Of(status, "Cannot write the recording");
    }

    private struct Output
    {
        public byte* Bytes;
        public long Capacity, Size;
    }
}
