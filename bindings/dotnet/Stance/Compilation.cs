// Compiles charts while the game runs. This needs the native compiler library, which a shipped game can leave out.
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Stance;

/// <summary>The settings of a compile.</summary>
public sealed class CompileOptions
{
    /// <summary>Leave source lines out of the table.</summary>
    public bool Strip { get; set; }

    /// <summary>The path that text in memory goes by. The default is "memory.chart".</summary>
    public string? Name { get; set; }

    /// <summary>
    /// Takes the place of the file system: gives a file's bytes, or null if there is none. A path can be absolute or start
    /// with "..", so a reader for mods should refuse what lies outside the mod.
    /// </summary>
    public Func<string, byte[]?>? ReadFile { get; set; }
}

/// <summary>A fault in a chart. Lines and columns count from 1, and are 0 for a file as a whole.</summary>
public sealed class Diagnostic
{
    internal unsafe Diagnostic(in Native.Diagnostic item)
    {
        IsError = item.severity == Native.SeverityError;
        (File, Code, Message, Help) = (Utf8.Read(item.file), Utf8.Read(item.code), Utf8.Read(item.message), Utf8.Read(item.help));
        (Line, Column, EndLine, EndColumn) = ((int)item.line, (int)item.column, (int)item.end_line, (int)item.end_column);
    }

    /// <summary>Otherwise it is a warning.</summary>
    public bool IsError { get; }

    public string File { get; }

    /// <summary>Such as "unknown-state".</summary>
    public string Code { get; }

    public string Message { get; }

    /// <summary>Empty if there is none.</summary>
    public string Help { get; }

    public int Line { get; }

    public int Column { get; }

    public int EndLine { get; }

    /// <summary>Just past the place.</summary>
    public int EndColumn { get; }

    public override string ToString() => $"{File}:{Line}:{Column}: {(IsError ? "error" : "warning")}[{Code}]: {Message}";
}

/// <summary>What a compile left behind. It holds no native memory, and any number of threads may compile at once.</summary>
public sealed unsafe class Compilation
{
    private static readonly Native.FileReader ReadDelegate = Reader.Read;
    private static readonly IntPtr ReadPointer = Marshal.GetFunctionPointerForDelegate(ReadDelegate);

    private readonly Status status;

    private Compilation(IntPtr result)
    {
        status = Native.stance_compilation_status(result);
        Text = Utf8.Read(Native.stance_compilation_text(result));
        nuint size;
        byte* table = Native.stance_compilation_table(result, &size);
        Table = new ReadOnlySpan<byte>(table, (int)size).ToArray();

        nuint itemSize = (nuint)sizeof(Native.Diagnostic);
        var items = new Native.Diagnostic[(int)Native.stance_compilation_diagnostics(result, null, 0, itemSize)];
        fixed (Native.Diagnostic* start = items)
        {
            _ = Native.stance_compilation_diagnostics(result, start, (nuint)items.Length, itemSize);
        }
        Diagnostics = Array.ConvertAll(items, item => new Diagnostic(item));

        var files = new List<string>();
        for (byte* path; (path = Native.stance_compilation_file(result, (nuint)files.Count)) != null;)
        {
            files.Add(Utf8.Read(path));
        }
        Files = files;
    }

    public bool Succeeded => status == Status.Ok;

    /// <summary>The diagnostics as <c>stance build</c> prints them. After any failure it says why.</summary>
    public string Text { get; }

    public IReadOnlyList<Diagnostic> Diagnostics { get; }

    /// <summary>The bytes of the <c>.chartb</c>; none after a failure.</summary>
    public ReadOnlyMemory<byte> Table { get; }

    /// <summary>The main file, then the imports and art files that were read, and the folders that a * searched.</summary>
    public IReadOnlyList<string> Files { get; }

    /// <summary>Compiles a file with its imports and art files.</summary>
    public static Compilation OfFile(string path, CompileOptions? options = null) => Compile(path, null, options);

    /// <summary>Compiles text, which can read no file except through <see cref="CompileOptions.ReadFile"/>.</summary>
    public static Compilation OfText(string text, CompileOptions? options = null) =>
        Compile(options?.Name ?? "memory.chart", Encoding.UTF8.GetBytes(text), options);

    /// <summary>Loads the table. If the chart has errors, it throws a <see cref="StanceException"/> with <see cref="Text"/>.</summary>
    public Chart Load() => Succeeded ? Chart.Load(Table.Span) : throw new StanceException(status, Text.TrimEnd());

    private static Compilation Compile(string path, byte[]? text, CompileOptions? options)
    {
        byte[] name = Utf8.Of(path) ?? throw new ArgumentNullException(nameof(path));
        using Reader? reader = options?.ReadFile is { } read ? new Reader(read) : null;
        IntPtr result = IntPtr.Zero;
        fixed (byte* nameStart = name, textStart = text)
        {
            var settings = new Native.CompileOptions
            {
                size = (uint)sizeof(Native.CompileOptions),
                flags = options?.Strip == true ? Native.CompileStrip : 0,
                name = nameStart,
                read = reader == null ? IntPtr.Zero : ReadPointer,
                context = reader == null ? IntPtr.Zero : (IntPtr)reader.Handle,
            };
            // An empty array is pinned as null, which the compiler would refuse.
            Native.stance_chart_destroy(text == null
                ? Native.stance_compile_file(nameStart, &settings, &result)
                : Native.stance_compile_memory(text.Length > 0 ? textStart : nameStart, (nuint)text.Length, &settings, &result));
        }
        try
        {
            reader?.Failure?.Throw();
            return new Compilation(result);
        }
        finally
        {
            Native.stance_compilation_destroy(result);
        }
    }

    private sealed class Reader : IDisposable
    {
        private readonly Func<string, byte[]?> read;
        private GCHandle latest; // pins the bytes that the compiler is reading

        public Reader(Func<string, byte[]?> read)
        {
            this.read = read;
            Handle = GCHandle.Alloc(this);
            latest = GCHandle.Alloc(null, GCHandleType.Pinned);
        }

        public GCHandle Handle { get; }

        public ExceptionDispatchInfo? Failure { get; private set; }

        [MonoPInvokeCallback(typeof(Native.FileReader))]
        public static byte Read(byte* path, IntPtr* bytes, nuint* size, IntPtr context)
        {
            var reader = (Reader)GCHandle.FromIntPtr(context).Target!;
            try
            {
                if (reader.Failure != null || reader.read(Utf8.Read(path)) is not { } file)
                {
                    return 0;
                }
                reader.latest.Target = file;
                *bytes = reader.latest.AddrOfPinnedObject();
                *size = (nuint)file.Length;
                return 1;
            }
            catch (Exception failure)
            {
                reader.Failure = ExceptionDispatchInfo.Capture(failure);
                return 0;
            }
        }

        public void Dispose()
        {
            latest.Free();
            Handle.Free();
        }
    }
}
