// Snapshots and saves of one instance.
namespace Stance;

public readonly unsafe partial struct Instance
{
    /// <summary>The exact state, for rollback. It fits only the same table and version of Stance.</summary>
    /// <param name="trusted">Leave out the checksum, for bytes that never leave the process.</param>
    public byte[] Snapshot(bool trusted = false)
    {
        TrySnapshot(default, out int size, trusted);
        var bytes = new byte[size];
        TrySnapshot(bytes, out _, trusted);
        return bytes;
    }

    /// <summary>The same without allocating. Returns false if the buffer is smaller than <paramref name="size"/>.</summary>
    public bool TrySnapshot(Span<byte> buffer, out int size, bool trusted = false)
    {
        nuint needed = 0;
        fixed (byte* start = buffer)
        {
            Status status = Native.stance_snapshot(Raw, start, (nuint)buffer.Length, &needed, Native.Trust(trusted));
            return Group.Fits(status, needed, out size, "Cannot take a snapshot");
        }
    }

    /// <summary>Goes back to a snapshot, and reports nothing.</summary>
    /// <param name="snapshot">The bytes of a snapshot of this group's table.</param>
    /// <param name="trusted">Check only the header. Damaged bytes can then crash the process.</param>
    public void Restore(ReadOnlySpan<byte> snapshot, bool trusted = false)
    {
        Group.KnownBools.ForgetSlot(Slot);
        fixed (byte* start = &Spans.Start(snapshot))
        {
            Group.Check(Native.stance_restore(Raw, start, (nuint)snapshot.Length, Native.Trust(trusted)), "Cannot restore");
        }
    }

    /// <summary>The state by its names. It loads on any platform, in any later Stance, and into any edit of the chart.</summary>
    public byte[] Save()
    {
        TrySave(default, out int size);
        var bytes = new byte[size];
        TrySave(bytes, out _);
        return bytes;
    }

    /// <summary>The same without allocating. Returns false if the buffer is smaller than <paramref name="size"/>.</summary>
    public bool TrySave(Span<byte> buffer, out int size)
    {
        nuint needed = 0;
        fixed (byte* start = buffer)
        {
            return Group.Fits(Native.stance_save(Raw, start, (nuint)buffer.Length, &needed, 0), needed, out size, "Cannot save");
        }
    }

    /// <summary>Takes the state of a save. What an edit of the chart changes or loses is reported at the next tick.</summary>
    /// <param name="save">The bytes of a save.</param>
    /// <param name="anyChart">Accept a save whose chart had another name.</param>
    public void Load(ReadOnlySpan<byte> save, bool anyChart = false)
    {
        Group.KnownBools.ForgetSlot(Slot);
        fixed (byte* start = &Spans.Start(save))
        {
            uint flags = anyChart ? Native.SaveAnyChart : 0;
            Group.Check(Native.stance_load_save(Raw, start, (nuint)save.Length, flags), "Cannot load the save");
        }
    }
}
