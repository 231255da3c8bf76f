// Plays the replays of a folder, and tries what a replay cannot: the calls from C back into C#.
using System;
using System.IO;
using System.Text;
using Stance;

int passed = 0, failed = 0;
void Expect(bool holds, string what)
{
    (holds ? ref passed : ref failed)++;
    Console.Write(holds ? "" : $"FAIL {what}\n");
}

foreach (string path in Directory.GetFiles(args[0], "*.replay"))
{
    Expect(Replay.Player.Play(path) == File.ReadAllText(Path.ChangeExtension(path, "trace")), path);
}

using Group group = Charts.TableChart.CreateGroup();
var odd = new Charts.TableChart(group.Spawn("user"));
group.Bind(Charts.TableChart.Values.Ready, instance => (string?)instance.User == "user");
group.Tick(0.0);
Expect(odd.Ready, "a predicate");

var options = new CompileOptions { ReadFile = _ => Encoding.UTF8.GetBytes("input x: float") };
Expect(Compilation.OfText("import \"part.chart\"; chart c { state s { when x > 0 -> t }; state t }", options).Succeeded, "a reader");

Console.WriteLine($"{passed} agree, {failed} differ");
return failed == 0 && passed > 2 ? 0 : 1;
