// What C# keeps for each instance, since the runtime cannot hold an object.
namespace Stance;

internal struct Companion
{
    public uint Generation; // 0 if there is no instance
    public object? User;
    public string? Name;
    public ReportHandler? Handler;
}

internal sealed class Companions(int capacity)
{
    // A handler may despawn and spawn, and so fill a slot while reports about its last instance still wait.
    private readonly Dictionary<(uint Slot, uint Generation), Companion> displaced = [];
    private Companion[] bySlot = new Companion[capacity];
    private Sample[]?[] poseBuffers = new Sample[capacity][];

    // Whether an instance has ever had a handler of its own. If not, a report needs no look-up.
    public bool HasHandlers { get; set; }

    // That of the slot's latest instance.
    public ref Companion this[uint slot] => ref bySlot[slot];

    // It stays with the slot, so that a new instance need not allocate another.
    public ref Sample[]? PoseBuffer(uint slot) => ref poseBuffers[slot];

    public void Add(uint slot, Companion companion)
    {
        if (slot >= bySlot.Length)
        {
            Array.Resize(ref bySlot, 2 * (int)slot + 1);
            Array.Resize(ref poseBuffers, bySlot.Length);
        }
        if (bySlot[slot].Generation != 0)
        {
            displaced[(slot, bySlot[slot].Generation)] = bySlot[slot];
        }
        bySlot[slot] = companion;
    }

    // All zero once the instance's last report has been heard.
    public Companion Find(uint slot, uint generation) => slot < bySlot.Length && bySlot[slot].Generation == generation
        ? bySlot[slot]
        : displaced.GetValueOrDefault((slot, generation));

    public void Remove(uint slot, uint generation)
    {
        if (bySlot[slot].Generation == generation)
        {
            bySlot[slot] = default;
        }
        else
        {
            displaced.Remove((slot, generation));
        }
    }

    // For when no report waits any more.
    public void ForgetDisplaced() => displaced.Clear();
}
