// Converts between a chart's types and GDScript's, which has no durations and is loose about numbers.
#nullable enable
using System;
using Stance;

namespace StanceGodot;

public static class ScriptValues
{
    /// <summary>Makes a bool, a long, a double or a string fit a value or a parameter. A duration is given in seconds.</summary>
    public static Value ToValue(Item? target, object? given) => (target?.Type, given) switch
    {
        (_, bool flag) => flag,
        (_, string member) => member,
        (DataType.Int, long whole) => checked((int)whole),
        (DataType.Int, double number) when number == Math.Floor(number) => checked((int)number),
        (DataType.Duration, long seconds) => Duration.FromSeconds(seconds),
        (DataType.Duration, double seconds) => Duration.FromSeconds(seconds),
        (_, long whole) => (float)whole,
        (_, double number) => (float)number,
        _ => throw new ArgumentException($"A chart takes a bool, a number or the name of a member, not '{given ?? "null"}'."),
    };

    public static void Set(Instance instance, string input, object? given) =>
        instance.Set(input, ToValue(instance.Group.Chart.Find(ItemKind.Value, input), given));

    public static void Send(Instance instance, string name, object?[] given)
    {
        ReadOnlySpan<Item> parameters = instance.Group.Chart.Find(ItemKind.Event, name) is { } known ? known.Parameters : default;
        var arguments = new Value[given.Length];
        for (int i = 0; i < given.Length; i++)
        {
            arguments[i] = ToValue(i < parameters.Length ? parameters[i] : null, given[i]);
        }
        instance.Send(name, arguments);
    }
}
