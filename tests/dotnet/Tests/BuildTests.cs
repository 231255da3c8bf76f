// The MSBuild item, and the manual's program.
namespace Tests;

public class BuildTests
{
    [Fact]
    public void TheManualsProgramPrintsWhatTheManualSays()
    {
        string printed = OutputOf(Path.Join(Work, "Manual"), Dotnet, "bin/Debug/net8.0/Manual.dll");
        Assert.Contains($"```text\n{printed}```", File.ReadAllText(Path.Join(Work, "csharp.md")));
    }

    [Fact]
    public void TheItemShowsErrorsAndFollowsImports()
    {
        string project = NewFolder(), folder = Directory.CreateDirectory(Path.Join(project, "it's $HOME `x` 50% a%20b (é)")).FullName;
        string part = Path.Join(folder, "part.chart");
        string targets = Directory.GetFiles(Path.Join(Work, ".installed"), "Stance.targets", SearchOption.AllDirectories)[0];
        File.WriteAllText(Path.Join(folder, "door.chart"), "import \"part.chart\"\nchart door { state shut { on push -> shut } }");
        File.WriteAllText(Path.Join(project, "a.proj"), $"""
            <Project Sdk="Microsoft.NET.Sdk">
              <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
              <ItemGroup><StanceChart Include="*/door.chart" /></ItemGroup>
              <Import Project="{targets}" />
            </Project>
            """);
        (int Status, string Output) Compile(string text)
        {
            File.WriteAllText(part, text);
            return Run(project, Dotnet, "msbuild", "-t:StanceCompileCharts", "-nodeReuse:false", "-clp:ErrorsOnly");
        }

        var (status, output) = Compile("event posh");
        Assert.NotEqual(0, status);
        Assert.Contains($"{folder}/door.chart(2,30): error unknown-event: ", output);
        Assert.Contains("did you mean 'posh'?", output);

        Assert.Equal((0, ""), Compile("event push"));
        string source = Assert.Single(Directory.GetFiles(project, "*.g.cs", SearchOption.AllDirectories));
        DateTime written = File.GetLastWriteTimeUtc(source);
        Assert.Equal((0, ""), Compile("event push // the same"));
        Assert.Equal(written, File.GetLastWriteTimeUtc(source));
        Assert.Equal((0, ""), Compile("event push, pull"));
        Assert.Contains("void Pull()", File.ReadAllText(source));

        // This shell does not know the variables of the line for Windows, and so says what it was given.
        (_, output) = Run(project, Dotnet, "msbuild", "-t:StanceCompileCharts", "-nodeReuse:false", "-p:_StanceIsWindows=true");
        Assert.Contains("!STANCE_COMMAND!", output);
        Directory.Move(folder, Path.Join(project, "wow!"));
        (_, output) = Run(project, Dotnet, "msbuild", "-t:StanceCompileCharts", "-nodeReuse:false", "-p:_StanceIsWindows=true");
        Assert.Contains("%STANCE_COMMAND%", output);
    }
}
