// Takes reports out of the runtime's queue.
//
// Handlers run in C#, after the native tick has returned, so an exception never unwinds through C. A handler may despawn,
// reload or dispose, and each of those ends the life of what a native report points to. So all such data is copied here
// before the first handler of a batch runs.
using System.Runtime.CompilerServices;

namespace Stance;

internal sealed unsafe class ReportBatch(Group group)
{
    public const int Capacity = 64;

    private readonly Native.Report[] reports = new Native.Report[Capacity];
    private readonly string?[] texts = new string?[Capacity];
    private readonly int[] firstArguments = new int[Capacity];
    private Value[] arguments = new Value[4 * Capacity];
    private Native.Report* start;

    public Group Group { get; } = group;

    // The chart that made these reports.
    public Chart Chart { get; private set; } = group.Chart;

    // To be pinned from Open until its reports have been heard.
    public ref Native.Report First => ref reports[0];

    public string? TextOf(Native.Report* report) => HasText(report->kind) ? texts[report - start] : null;

    public ReadOnlySpan<Value> ArgumentsOf(Native.Report* report) =>
        report->argument_count == 0 ? default : arguments.AsSpan(firstArguments[report - start], (int)report->argument_count);

    // Returns how many reports it now holds.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Take(IntPtr nativeGroup)
    {
        fixed (Native.Report* first = &First)
        {
            return (int)Native.stance_read_reports(nativeGroup, first, Capacity, (nuint)sizeof(Native.Report));
        }
    }

    // Readies what was just taken for the handlers. It gets the address of First.
    public void Open(Native.Report* pinned, int count)
    {
        start = pinned;
        if (Chart != Group.Chart)
        {
            Chart = Group.Chart;
        }
        for (int number = 0, used = 0; number < count; number++)
        {
            Native.Report* report = pinned + number;
            if (report->argument_count != 0)
            {
                used = CopyArguments(number, new ReadOnlySpan<Value>(report->arguments, (int)report->argument_count), used);
            }
            else if (HasText(report->kind))
            {
                texts[number] = Utf8.Read(report->name);
            }
        }
    }

    // The names of the other kinds are known by their ids.
    private static bool HasText(ReportKind kind) => kind is ReportKind.Error or ReportKind.Lost;

    private int CopyArguments(int number, ReadOnlySpan<Value> values, int used)
    {
        if (used + values.Length > arguments.Length)
        {
            Array.Resize(ref arguments, 2 * (used + values.Length));
        }
        firstArguments[number] = used;
        values.CopyTo(arguments.AsSpan(used));
        return used + values.Length;
    }
}
