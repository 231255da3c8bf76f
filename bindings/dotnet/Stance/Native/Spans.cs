// Pins spans.
using System.Runtime.InteropServices;

namespace Stance;

internal static class Spans
{
    // In Debian's Mono, a ReadOnlySpan's indexer and GetPinnableReference have other signatures than .NET Standard gives
    // them. So this library uses neither.
    public static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);
}
