// The ways in and out for a crowd: one call for a range of slots.
namespace Stance;

public sealed unsafe partial class Group
{
    /// <summary>
    /// Sets an input of the instances from <paramref name="firstSlot"/> on, one value for each slot. They must lie below
    /// <see cref="GroupStats.Slots"/>, and the values for free slots are ignored. This is the fastest way in.
    /// </summary>
    public void SetColumn(Id input, ReadOnlySpan<bool> values, int firstSlot = 0) => SetColumn<bool>(input, values, firstSlot);

    /// <inheritdoc cref="SetColumn(Id, ReadOnlySpan{bool}, int)"/>
    public void SetColumn(Id input, ReadOnlySpan<int> values, int firstSlot = 0) => SetColumn<int>(input, values, firstSlot);

    /// <inheritdoc cref="SetColumn(Id, ReadOnlySpan{bool}, int)"/>
    public void SetColumn(Id input, ReadOnlySpan<float> values, int firstSlot = 0) => SetColumn<float>(input, values, firstSlot);

    /// <summary>The same for bool, int, float, <see cref="Duration"/>, <see cref="Id"/>, or an enum of a chart's class.</summary>
    public void SetColumn<T>(Id input, ReadOnlySpan<T> values, int firstSlot = 0)
        where T : unmanaged
    {
        fixed (T* first = &Spans.Start(values))
        {
            SetColumn(input, first, values.Length, sizeof(T), firstSlot);
        }
    }

    /// <summary>
    /// The same for a field in an array of structs, as in <c>SetColumn&lt;Actor, float&gt;(speed, actors, in actors[0].Speed)</c>.
    /// </summary>
    public void SetColumn<TRow, T>(Id input, ReadOnlySpan<TRow> rows, in T fieldOfFirstRow, int firstSlot = 0)
        where TRow : unmanaged
        where T : unmanaged
    {
        fixed (TRow* start = &Spans.Start(rows))
        fixed (T* first = &fieldOfFirstRow)
        {
            if (rows.IsEmpty || first < start || first + 1 > start + 1)
            {
                throw new ArgumentException("It must be a field of the first row.", nameof(fieldOfFirstRow));
            }
            SetColumn(input, first, rows.Length, sizeof(TRow), firstSlot);
        }
    }

    /// <summary>
    /// Writes the poses of the instances in a range of slots, one after another. Returns how many samples there are, which
    /// may be more than fit.
    /// </summary>
    public int ReadPoses(Span<Sample> samples, int firstSlot = 0, int slotCount = int.MaxValue)
    {
        fixed (Sample* start = samples)
        {
            return Counted(Native.stance_group_pose(
                Pointer, Natural(firstSlot), Natural(slotCount), start, (nuint)samples.Length, (nuint)sizeof(Sample)));
        }
    }

    /// <summary>The same samples in less detail. This is the fastest way out.</summary>
    public int ReadPoses(Span<CompactSample> samples, int firstSlot = 0, int slotCount = int.MaxValue)
    {
        fixed (CompactSample* start = samples)
        {
            return Counted(Native.stance_group_compact_pose(Pointer, Natural(firstSlot), Natural(slotCount), start, (nuint)samples.Length));
        }
    }

    /// <summary>Writes a curve's value for each slot from <paramref name="firstSlot"/> on. A free slot gives 0.</summary>
    public void ReadCurves(Id curve, Span<float> values, int firstSlot = 0)
    {
        fixed (float* start = values)
        {
            Check(Native.stance_group_curve(Pointer, curve.Value, Natural(firstSlot), start, (nuint)values.Length, 0), "Cannot read", curve);
        }
    }

    /// <summary>Likewise, how far a travel moved in the last tick.</summary>
    public void ReadTravels(Id travel, Span<float> values, int firstSlot = 0)
    {
        fixed (float* start = values)
        {
            Check(Native.stance_group_travel(Pointer, travel.Value, Natural(firstSlot), start, (nuint)values.Length, 0), "Cannot read", travel);
        }
    }

    private static uint Natural(int slots) =>
        slots >= 0 ? (uint)slots : throw new ArgumentOutOfRangeException(nameof(slots), slots, "A slot or a count cannot be negative.");

    private int Counted(nuint count) => IsDisposed ? throw new ObjectDisposedException(nameof(Group)) : (int)count;

    private void SetColumn<T>(Id input, T* first, int count, int stride, int firstSlot)
        where T : unmanaged
    {
        KnownBools.ForgetInput(input);
        (ulong id, uint slot, nuint rows, nuint step) = (input.Value, Natural(firstSlot), (nuint)count, (nuint)stride);
        Status status =
            typeof(T) == typeof(bool) ? Native.stance_set_bool_column(Pointer, id, slot, (byte*)first, rows, step)
            : typeof(T) == typeof(int) ? Native.stance_set_int_column(Pointer, id, slot, (int*)first, rows, step)
            : typeof(T) == typeof(float) ? Native.stance_set_float_column(Pointer, id, slot, (float*)first, rows, step)
            : typeof(T) == typeof(Duration) ? Native.stance_set_duration_column(Pointer, id, slot, (long*)first, rows, step)
            : typeof(T) == typeof(Id) || (typeof(T).IsEnum && sizeof(T) == sizeof(ulong))
                ? Native.stance_set_enum_column(Pointer, id, slot, (ulong*)first, rows, step)
            : Status.Type;
        Check(status, "Cannot set the column of", input);
    }
}
