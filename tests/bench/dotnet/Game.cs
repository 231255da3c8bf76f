// The game around every contender, as in `game.c`.
using System.Runtime.CompilerServices;
using Stance;

internal sealed class Game(int count)
{
    public const int Airborne = 0, Moving = 1, Attacking = 2, Columns = 3;

    // The chart's times, in flicks.
    public const int Millisecond = (int)Duration.FlicksPerMillisecond, Step = 1000 * Millisecond / 60;
    public const int HitDelay = 450 * Millisecond, AttackLength = 800 * Millisecond;

    public readonly int Count = count;
    public readonly uint[] Hashes = new uint[count];
    public bool[] Flags = [];
    public int Start; // of this tick's columns in Flags
    public uint Tick;

    public ReadOnlySpan<bool> Column(int column) => Flags.AsSpan(Start + column * Count, Count);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public bool Ask(int column, int actor) => Flags[Start + column * Count + actor];

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Hear(int actor, ReportKind kind, Id layer, Id what) =>
        Hashes[actor] += Mix(Mix(Tick, (uint)layer.Value + (uint)kind), (uint)what.Value);

    private static uint Mix(uint hash, uint word)
    {
        hash = (hash ^ word) * 0x9E3779B1;
        return hash ^ (hash >> 15);
    }
}
