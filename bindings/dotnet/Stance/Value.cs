// A value of any of the language's types.
using System.Globalization;

namespace Stance;

/// <summary>The types of the language.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1720", Justification = "They name types.")]
public enum DataType : uint
{
    Bool,
    Int,
    Float,
    Duration,
    Enum,
}

/// <summary>
/// A bool, an int, a float, a duration or an enum's member. Each converts to it, and so does a string, as a member's name.
/// Reading it as another type throws <see cref="InvalidCastException"/>, except that an int can be read as a float.
/// </summary>
public readonly struct Value : IEquatable<Value>
{
    private readonly DataType type;
    private readonly uint reserved;
    private readonly long bits; // C's union, whose smaller members are its low bytes

    private Value(DataType type, long bits)
    {
        this.type = type;
        reserved = 0;
        this.bits = bits;
    }

    public DataType Type => type;

    public bool AsBool => (byte)BitsOf(DataType.Bool) != 0;

    public int AsInt => (int)BitsOf(DataType.Int);

    public float AsFloat => type == DataType.Int ? AsInt : BitConverter.Int32BitsToSingle((int)BitsOf(DataType.Float));

    public Duration AsDuration => new(BitsOf(DataType.Duration));

    public Id AsMember => new((ulong)BitsOf(DataType.Enum));

    // The union without the bytes that its member leaves undefined.
    private long DefinedBits => type switch
    {
        DataType.Bool => (byte)bits,
        DataType.Int or DataType.Float => (uint)bits,
        _ => bits,
    };

    private long BitsOf(DataType wanted) =>
        type == wanted ? bits : throw new InvalidCastException($"The value {this} has the type {type}, not {wanted}.");

    public static implicit operator Value(bool value) => new(DataType.Bool, value ? 1 : 0);

    public static implicit operator Value(int value) => new(DataType.Int, (uint)value);

    public static implicit operator Value(float value) => new(DataType.Float, (uint)BitConverter.SingleToInt32Bits(value));

    public static implicit operator Value(Duration value) => new(DataType.Duration, value.Flicks);

    public static implicit operator Value(Id member) => new(DataType.Enum, (long)member.Value);

    public static implicit operator Value(string member) => Id.Of(member);

    public static bool operator ==(Value left, Value right) => left.Equals(right);

    public static bool operator !=(Value left, Value right) => !left.Equals(right);

    public bool Equals(Value other) => type == other.type && DefinedBits == other.DefinedBits;

    public override bool Equals(object? obj) => obj is Value other && Equals(other);

    public override int GetHashCode() => HashCode.Combine(type, DefinedBits);

    public override string ToString() => type switch
    {
        DataType.Bool => AsBool ? "true" : "false",
        DataType.Int => AsInt.ToString(CultureInfo.InvariantCulture),
        DataType.Float => AsFloat.ToString(CultureInfo.InvariantCulture),
        DataType.Duration => AsDuration.ToString(),
        _ => AsMember.Name,
    };
}
