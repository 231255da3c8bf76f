// Attaches to a real `stance debug`, and acts as its page.
using System.Collections.Concurrent;
using System.Text.Json;
using System.Text.Json.Nodes;
using Charts;

namespace Tests;

public class DebuggerTests
{
    [Fact]
    public async Task ThePageListsSteersAndReloadsAGame()
    {
        string folder = NewFolder(), chart = Path.Join(folder, "fighter.chart");
        File.WriteAllText(chart, FighterText + "\ninput added: int");
        using var server = new Background(new(Path.Join(Build, "stance"), ["debug", chart])
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            Environment = { ["HOME"] = folder },
        });
        string url = server.Process.StandardOutput.ReadLine()!;
        using var page = new HttpClient(new HttpClientHandler { UseProxy = false }) { BaseAddress = new Uri(url) };
        using var events = new StreamReader(await page.GetStreamAsync("events"));
        var messages = new ConcurrentQueue<JsonNode>();
        _ = Task.Run(async () =>
        {
            while (await events.ReadLineAsync() is { } line)
            {
                if (line.StartsWith("data:"))
                {
                    messages.Enqueue(JsonNode.Parse(line["data:".Length..])!);
                }
            }
        });

        using Group group = Fighter.CreateGroup();
        Group shortLived = Fighter.CreateGroup();
        var hero = new Fighter(group.Spawn());
        hero.Instance.Name = "héro";
        group.Spawn();
        using var link = new DebugLink("a game", url);
        link.Add(group, "fighters");
        link.Add(shortLived);
        shortLived.Dispose();
        void PlayUntil(Func<bool> holds) => WaitUntil(() => { link.Update(); group.Tick(Frame); return holds(); }, () => $"{link.State}\n{string.Join("\n", messages.TakeLast(3))}");

        JsonNode? game = null;
        PlayUntil(() => (game = messages.LastOrDefault(it => it.ToJsonString().Contains("\"handle\""))?["games"]![0]) != null);
        JsonNode listed = Assert.Single(game!["groups"]!.AsArray())!, first = listed["instances"]![0]!;
        Assert.Equal(("a game", "fighters", "héro"), ((string?)game["name"], (string?)listed["name"], (string?)first["name"]));
        async Task Do(string what, string? name = null, object? value = null) => (await page.PostAsync("command", new StringContent(
            JsonSerializer.Serialize(new { @do = what, game = game["game"], group = listed["group"], handle = first["handle"], name, value }),
            null,
            "application/json"))).EnsureSuccessStatusCode();

        await Do("watch");
        await Do("hold", "speed", 4);
        PlayUntil(() => hero.Pose is [{ Clip.Name: "run" }]);
        await Do("push");
        PlayUntil(() => group.Chart.Find(ItemKind.Value, "added") != null);
        hero.Instance.Set("added", 1);

        group.Bind("airborne", it => it.Slot == 0 && link.Update());
        AssertRefused(Status.Busy, () => group.Tick(Frame));
        link.Dispose();
        Assert.Throws<ObjectDisposedException>(() => link.Update());
    }

    [Fact]
    public void AWrongUrlIsRefused() => AssertRefused(Status.Argument, () => _ = new DebugLink(url: "not a URL"));
}
