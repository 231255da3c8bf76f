// What the tests share. run.sh sets the two folders.
using System.Diagnostics;

namespace Tests;

internal static class Tools
{
    public static readonly Duration Frame = Duration.FromFrames(1, 60);
    public static readonly string Work = Environment.GetEnvironmentVariable("STANCE_WORK")!;
    public static readonly string Build = Environment.GetEnvironmentVariable("STANCE_BUILD")!;
    public static readonly string Dotnet = Environment.GetEnvironmentVariable("DOTNET")!;
    public static readonly string FighterText = File.ReadAllText(Path.Join(Work, "Tests/fighter.chart"));

    public static Duration Ms(long milliseconds) => Duration.FromMilliseconds(milliseconds);

    public static string NewFolder(string name = "") => Directory.CreateDirectory(Path.Join(Work, "scratch", Path.GetRandomFileName(), name)).FullName;

    public static Group GroupOf(string text, GroupOptions? options = null)
    {
        using Chart chart = Compilation.OfText(text).Load();
        return new Group(chart, options);
    }

    public static List<string> Listen(Group group)
    {
        var heard = new List<string>();
        group.Reported += report => heard.Add(report.ToString());
        return heard;
    }

    public static StanceException AssertRefused(Status status, Action call)
    {
        var failure = Assert.Throws<StanceException>(call);
        Assert.Equal(status, failure.Status);
        return failure;
    }

    public static (int Status, string Output) Run(string folder, string program, params string[] arguments)
    {
        using var process = Process.Start(new ProcessStartInfo(program, arguments)
        {
            WorkingDirectory = folder,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd() + errors.Result;
        process.WaitForExit();
        return (process.ExitCode, output);
    }

    public static string OutputOf(string folder, string program, params string[] arguments)
    {
        var (status, output) = Run(folder, program, arguments);
        Assert.True(status == 0, output);
        return output;
    }

    // The limit is only there to end a test that has failed.
    public static void WaitUntil(Func<bool> holds, Func<string> describe)
    {
        for (var clock = Stopwatch.StartNew(); !holds(); Thread.Sleep(20))
        {
            Assert.True(clock.Elapsed < TimeSpan.FromMinutes(1), describe());
        }
    }
}

// A program that runs beside a test.
internal sealed class Background(ProcessStartInfo start) : IDisposable
{
    public Process Process { get; } = Process.Start(start)!;

    public void Dispose()
    {
        // SIGTERM lets it remove its sockets and files.
        Run(Work, "sh", "-c", $"kill {Process.Id}");
        if (!Process.WaitForExit(10_000))
        {
            Process.Kill();
        }
        Process.Dispose();
    }
}
