// A loaded table.
namespace Stance;

/// <summary>
/// A compiled chart. It never changes, and any number of threads may share it. It may be disposed at any time: the
/// groups that use it keep its memory, and its items can still be read.
/// </summary>
public sealed unsafe class Chart : IDisposable
{
    private readonly Item[][] items = new Item[(int)ItemKind.History + 1][];
    private readonly Dictionary<Id, Item>[] itemsById = new Dictionary<Id, Item>[(int)ItemKind.History + 1];
    private readonly IntPtr pointer;
    private int holders = 1; // this object until it is disposed, and each group
    private int isDisposed;

    internal Chart(IntPtr pointer)
    {
        this.pointer = pointer;
        Fps = (int)Native.stance_chart_fps(pointer);
        for (int kind = 0; kind < items.Length; kind++)
        {
            items[kind] = new Item[Native.stance_chart_count(pointer, (ItemKind)kind)];
            itemsById[kind] = [];
            for (uint index = 0; index < items[kind].Length; index++)
            {
                Item item = items[kind][index] = ReadItem((ItemKind)kind, index);
                if (item.Id != default)
                {
                    itemsById[kind].TryAdd(item.Id.Named(item.Kind == ItemKind.State ? ReadPath(index) : item.Name), item);
                }
            }
        }
    }

    // Another finalizer may still call Dispose.
    ~Chart() => ReleaseOwnHold();

    /// <summary>The version of the native library.</summary>
    public static string RuntimeVersion => Utf8.Read(Native.stance_version());

    /// <summary>The name after the word <c>chart</c>.</summary>
    public string Name => ItemAt(ItemKind.State, 0).Name;

    /// <summary>The frames a second of the chart's main file.</summary>
    public int Fps { get; }

    public ReadOnlySpan<Item> States => Items(ItemKind.State);

    public ReadOnlySpan<Item> Layers => Items(ItemKind.Layer);

    /// <summary>The clips, and after them the blends.</summary>
    public ReadOnlySpan<Item> Motions => Items(ItemKind.Motion);

    /// <summary>Validates the bytes of a <c>.chartb</c>, and makes a chart of them. The bytes are not kept.</summary>
    public static Chart Load(ReadOnlySpan<byte> table)
    {
        Native.Error error;
        byte none;
        fixed (byte* bytes = &Spans.Start(table))
        {
            IntPtr pointer = Native.stance_chart_load(bytes != null ? bytes : &none, (nuint)table.Length, null, &error);
            return pointer != IntPtr.Zero ? new Chart(pointer) : throw StanceException.Of(error, "Cannot load the chart");
        }
    }

    /// <summary>All the items of a kind, each at its <see cref="Item.Index"/>.</summary>
    public ReadOnlySpan<Item> Items(ItemKind kind) => items[(int)kind];

    /// <summary>The first item of this kind that has the id, or null.</summary>
    public Item? Find(ItemKind kind, Id id) => itemsById[(int)kind].GetValueOrDefault(id);

    public void Dispose()
    {
        ReleaseOwnHold();
        GC.SuppressFinalize(this);
    }

    internal Item ItemAt(ItemKind kind, uint index) => items[(int)kind][index];

    // Keeps the native chart until a call of Release.
    internal IntPtr Hold()
    {
        for (int count; (count = Volatile.Read(ref holders)) > 0;)
        {
            if (Interlocked.CompareExchange(ref holders, count + 1, count) == count)
            {
                GC.KeepAlive(this);
                return pointer;
            }
        }
        throw new ObjectDisposedException(nameof(Chart));
    }

    internal void Release()
    {
        if (Interlocked.Decrement(ref holders) == 0)
        {
            Native.stance_chart_destroy(pointer);
        }
    }

    private void ReleaseOwnHold()
    {
        if (Interlocked.Exchange(ref isDisposed, 1) == 0)
        {
            Release();
        }
    }

    private Item ReadItem(ItemKind kind, uint index)
    {
        Native.Item item;
        _ = Native.stance_chart_item(pointer, kind, index, &item, (nuint)sizeof(Native.Item));
        return new Item(this, kind, item);
    }

    private string ReadPath(uint state)
    {
        var path = new byte[(int)Native.stance_chart_path(pointer, state, null, 0) + 1];
        fixed (byte* text = path)
        {
            _ = Native.stance_chart_path(pointer, state, text, (nuint)path.Length);
            return Utf8.Read(text);
        }
    }
}
