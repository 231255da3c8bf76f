// Rolls a whole group back.
namespace Stance;

public sealed unsafe partial class Group
{
    /// <summary>The exact state of all instances, for rollback. It fits only the same table and version of Stance.</summary>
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
            Status status = Native.stance_group_snapshot(Pointer, start, (nuint)buffer.Length, &needed, Native.Trust(trusted));
            return Fits(status, needed, out size, "Cannot take a snapshot");
        }
    }

    /// <summary>
    /// Goes back to a snapshot, and reports nothing. Instances that were spawned since are stale, until a spawn gives them
    /// out again. One that was despawned since comes back, but without its user object and its own handlers.
    /// </summary>
    /// <param name="snapshot">The bytes of a snapshot of this group's table.</param>
    /// <param name="trusted">Check only the header. Damaged bytes can then crash the process.</param>
    public void Restore(ReadOnlySpan<byte> snapshot, bool trusted = false)
    {
        KnownBools.ForgetAll();
        fixed (byte* start = &Spans.Start(snapshot))
        {
            Check(Native.stance_group_restore(Pointer, start, (nuint)snapshot.Length, Native.Trust(trusted)), "Cannot restore");
        }
        const int AtOnce = 64;
        uint* slots = stackalloc uint[AtOnce];
        for (int count; (count = (int)Native.stance_slots_without_user(Pointer, slots, AtOnce)) > 0;)
        {
            for (int i = 0; i < Math.Min(count, AtOnce); i++)
            {
                Adopt(Native.stance_instance_at(Pointer, slots[i]), null);
            }
        }
    }

    internal bool Fits(Status status, nuint needed, out int size, string attempt)
    {
        Check(status == Status.Buffer ? Status.Ok : status, attempt);
        size = checked((int)needed);
        return status == Status.Ok;
    }
}
