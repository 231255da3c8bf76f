// Bench CONTENDER STYLE: runs `charts/character.chart` in C#. `character_piped.c` writes batches of inputs to standard input,
// and reads back the time and the hashes.
using System.Diagnostics;
using System.Runtime.InteropServices;

using Stream input = Console.OpenStandardInput(), output = Console.OpenStandardOutput();
var greeting = new int[8];
input.ReadExactly(MemoryMarshal.AsBytes(greeting.AsSpan()));

Action Create(Game game) => args[0] switch
{
    "stance" => new StanceCrowd(game, args[1]).Tick,
    "switch" => new SwitchCrowd(game, polls: args[1] == "predicates").Tick,
    _ => new StatelessCrowd(game).Tick,
};

// The JIT compiler optimises in the background, and only what has run for a while. So another crowd goes first.
var warmUp = new Game(100) { Flags = new bool[Game.Columns * 100] };
var random = new Random(1);
for (var (tick, clock) = (Create(warmUp), Stopwatch.StartNew()); clock.Elapsed.TotalSeconds < 2; tick())
{
    warmUp.Flags[random.Next(warmUp.Flags.Length)] ^= true;
}
GC.Collect();

var game = new Game(greeting[0]);
Action runTick = Create(game);
int[] ticks = [0];
while (input.ReadAtLeast(MemoryMarshal.AsBytes(ticks.AsSpan()), sizeof(int), throwOnEndOfStream: false) == sizeof(int))
{
    int row = Game.Columns * game.Count;
    game.Flags = game.Flags.Length < ticks[0] * row ? new bool[ticks[0] * row] : game.Flags;
    input.ReadExactly(MemoryMarshal.AsBytes(game.Flags.AsSpan(0, ticks[0] * row)));
    double start = ThreadNanoseconds();
    for (int i = 0; i < ticks[0]; i++)
    {
        game.Tick++;
        game.Start = i * row;
        runTick();
    }
    output.Write(BitConverter.GetBytes(ThreadNanoseconds() - start));
    output.Write(MemoryMarshal.AsBytes(game.Hashes.AsSpan()));
}

// The clock that the contenders in C have.
static double ThreadNanoseconds()
{
    const int ThreadTime = 3;
    _ = clock_gettime(ThreadTime, out Timespec now);
    return now.Seconds * 1e9 + now.Nanoseconds;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, out Timespec time);
}

internal readonly record struct Timespec(long Seconds, long Nanoseconds);
