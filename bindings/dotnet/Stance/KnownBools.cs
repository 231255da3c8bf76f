// Remembers the bools that the game has set, since most frames set them to what they are, and that then needs no native call.
//
// Whatever else can change an input, or end an instance, must make it forget. Forgetting is always safe.
using System.Runtime.CompilerServices;

namespace Stance;

// A struct, so that it lies inside its group.
internal unsafe struct KnownBools()
{
    private const int Columns = 32;

    private Row[] rows = []; // by slot
    private fixed ulong inputs[Columns]; // An id has one column that it can take, and the first to be set keeps it.

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool Has(ulong place, Id input, bool value)
    {
        Row[] all = rows;
        uint slot = (uint)place;
        return slot < (uint)all.Length && inputs[ColumnOf(input)] == input.Value && all[slot].Place == place
            && (all[slot].Bits & BitOf(input, value)) != 0;
    }

    public void Remember(ulong place, Id input, bool value)
    {
        ref ulong owner = ref inputs[ColumnOf(input)];
        owner = owner == 0 ? input.Value : owner;
        if (owner != input.Value)
        {
            return;
        }
        if ((uint)place >= rows.Length)
        {
            Array.Resize(ref rows, 2 * (int)place + 1);
        }
        ref Row row = ref rows[(uint)place];
        row = new Row(place, row.Bits & ~BitOf(input, !value) | BitOf(input, value));
    }

    public readonly void ForgetSlot(int slot)
    {
        if ((uint)slot < rows.Length)
        {
            rows[slot] = default;
        }
    }

    public void ForgetInput(Id input)
    {
        if (inputs[ColumnOf(input)] == input.Value)
        {
            inputs[ColumnOf(input)] = 0;
            Array.Clear(rows, 0, rows.Length);
        }
    }

    public readonly void ForgetAll() => Array.Clear(rows, 0, rows.Length);

    private static int ColumnOf(Id input) => (int)(input.Value % Columns);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong BitOf(Id input, bool value) => 1UL << (2 * ColumnOf(input) + (value ? 1 : 0));

    private readonly struct Row(ulong place, ulong bits)
    {
        public readonly ulong Place = place;
        public readonly ulong Bits = bits; // two for each column: it is known to be false, and to be true
    }
}
