// Converts text to and from C's.
using System.Runtime.InteropServices;
using System.Text;

namespace Stance;

internal static unsafe class Utf8
{
    public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

    // With the closing zero. A zero inside would silently name something else.
    public static int SizeOf(string text) => (text ?? throw new ArgumentNullException(nameof(text))).Contains('\0')
        ? throw new ArgumentException("A name or a path cannot hold U+0000.", nameof(text))
        : Encoding.UTF8.GetByteCount(text) + 1;

    // Null gives null, which is pinned as C's NULL.
    public static byte[]? Of(string? text)
    {
        byte[]? bytes = text == null ? null : new byte[SizeOf(text)];
        if (text != null)
        {
            Write(text, bytes);
        }
        return bytes;
    }

    public static void Write(string text, Span<byte> bytes) => bytes[Encoding.UTF8.GetBytes(text, bytes)] = 0;
}
