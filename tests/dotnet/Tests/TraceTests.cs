// Scenarios give the same trace in C# as in C.
namespace Tests;

public class TraceTests
{
    private static readonly string Replays = Path.Join(Build, "tests/replays");

    public static TheoryData<string> Names => new(Directory.GetFiles(Replays, "*.replay").Select(path => Path.GetFileName(path)));

    [Theory]
    [MemberData(nameof(Names))]
    public void AScenarioHasTheSameTrace(string name)
    {
        string path = Path.Join(Replays, name);
        Assert.Equal(File.ReadAllText(Path.ChangeExtension(path, "trace")), Replay.Player.Play(path));
    }

    [Fact]
    public void MonoGivesThemToo()
    {
        string folder = Path.Join(Work, "Replay/bin/Debug/netstandard2.1");
        string natives = Directory.GetDirectories(Path.Join(Directory.GetDirectories(Path.Join(Work, ".installed"))[0], "runtimes"), "linux-*")[0];
        foreach (string library in Directory.GetFiles(Path.Join(natives, "native")))
        {
            File.Copy(library, Path.Join(folder, Path.GetFileName(library)), overwrite: true);
        }
        Assert.Contains($"{Names.Count + 2} agree, 0 differ", OutputOf(folder, "mono", "Replay.dll", Replays));
    }
}
