// Names as the runtime knows them.
using System.Collections.Concurrent;

namespace Stance;

/// <summary>
/// The hash of a name, which is the same in every version of a chart. A string converts to one, at the cost of hashing
/// it; the class from <c>stance build --csharp</c> has them ready. A state goes by its dotted path, as in "legs.run".
/// </summary>
public readonly struct Id(ulong value) : IEquatable<Id>
{
    // Every name that was hashed or loaded. With it, no string of the runtime's has to outlive the call that gave it.
    private static readonly ConcurrentDictionary<ulong, string> Names = new() { [0] = "" };

    /// <summary>The hash. It is 0 for no name.</summary>
    public ulong Value { get; } = value;

    /// <summary>The name, if a chart that was loaded has it or it was given as a string; otherwise the hash.</summary>
    public string Name => Names.TryGetValue(Value, out string? name) ? name : $"0x{Value:X14}";

    /// <summary>The id of a name, written without quotes.</summary>
    public static unsafe Id Of(string name)
    {
        const int MostOnStack = 1024;
        int size = Utf8.SizeOf(name);
        Span<byte> text = size <= MostOnStack ? stackalloc byte[size] : new byte[size];
        Utf8.Write(name, text);
        fixed (byte* start = text)
        {
            return new Id(Native.stance_id_of(start)).Named(name);
        }
    }

    internal Id Named(string name)
    {
        // Unlike TryAdd, this takes no lock for a name that is known.
        _ = Names.GetOrAdd(Value, name);
        return this;
    }

    public static implicit operator Id(string name) => Of(name);

    public static bool operator ==(Id left, Id right) => left.Value == right.Value;

    public static bool operator !=(Id left, Id right) => left.Value != right.Value;

    public bool Equals(Id other) => Value == other.Value;

    public override bool Equals(object? obj) => obj is Id other && Equals(other);

    public override int GetHashCode() => Value.GetHashCode();

    public override string ToString() => Name;
}
