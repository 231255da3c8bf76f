// Compiling and reloading while the game runs.
using System.Text;

namespace Tests;

public class CompilerTests
{
    [Fact]
    public void AnErrorHasItsPlace()
    {
        var result = Compilation.OfText("event push\nchart é { state shut { on push -> opne }; state open }", new CompileOptions { Name = "дверь.chart" });
        Diagnostic fault = Assert.Single(result.Diagnostics);
        Assert.Equal((true, "дверь.chart", 2, 35, 39, "unknown-state"), (fault.IsError, fault.File, fault.Line, fault.Column, fault.EndColumn, fault.Code));
        Assert.Contains("did you mean 'open'?", AssertRefused(Status.Chart, () => result.Load()).Message);
        Assert.Equal("missing-chart", Assert.Single(Compilation.OfText("").Diagnostics).Code);
        Assert.Contains("no such file", Compilation.OfFile(Path.Join(Work, "none.chart")).Text);
    }

    [Fact]
    public void AReaderGivesImportsAndArt()
    {
        const string Main = "import \"empty.chart\"; clips from \"a.yaml\"; clips from \"b.json\"; chart c { entry play run }";
        var files = new Dictionary<string, string>
        {
            ["empty.chart"] = "",
            ["a.yaml"] = "clips: {run: {length: 1s}}",
            ["b.json"] = """{"skeleton": {"spine": "4.1"}, "animations": {"wave": {"events": [{"time": 1, "name": "end"}]}}}""",
        };
        var options = new CompileOptions { ReadFile = path => files.TryGetValue(path, out string? text) ? Encoding.UTF8.GetBytes(text) : null };
        var result = Compilation.OfText(Main, options);
        Assert.True(result.Succeeded, result.Text);
        Assert.Equal(["a.yaml", "b.json", "empty.chart", "memory.chart"], result.Files.Order());
        files.Remove("a.yaml");
        Assert.False(Compilation.OfText(Main, options).Succeeded);
        Assert.Throws<FormatException>(() => Compilation.OfText(Main, new CompileOptions { ReadFile = _ => throw new FormatException() }));
    }

    [Fact]
    public void HotReloadFollowsEditsAndOutlivesErrors()
    {
        string folder = NewFolder("é"), main = Path.Join(folder, "a.chart"), part = Path.Join(folder, "part.chart");
        File.WriteAllText(main, "import \"part.chart\"; var n: int; chart a { every 1s { n += step } }");
        File.WriteAllText(part, "const step = 1; var old: int = 5");
        using var group = new Group(Compilation.OfFile(main).Load());
        Instance hero = group.Spawn();
        var reload = new HotReload(main, group) { Interval = TimeSpan.Zero };
        var heard = new List<string>();
        reload.Failed += result => heard.Add(result.Diagnostics[0].Code);
        group.Lost += report => heard.Add($"lost {report.ItemKind} {report.Name}");
        int After(Action edit, bool reloads)
        {
            edit();
            Assert.Equal((reloads, false), (reload.Update(), reload.Update()));
            group.Tick(1.0);
            return hero.Get("n").AsInt;
        }
        Assert.Equal(1, After(() => { }, reloads: true));
        Assert.Equal(11, After(() => File.WriteAllText(part, "const step = 10"), reloads: true));
        Assert.Equal(21, After(() => File.WriteAllText(part, "const step = "), reloads: false));
        Assert.Equal(31, After(() => File.Delete(part), reloads: false));
        Assert.Equal(131, After(() => File.WriteAllText(part, "const step = 100"), reloads: true));
        Assert.Equal((3, "lost Value old"), (heard.Count, heard[0]));
    }
}
