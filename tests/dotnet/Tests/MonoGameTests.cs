// Plays the example in a real window, with real keys.
using System.Buffers.Binary;

namespace Tests;

public class MonoGameTests
{
    private const int Width = 720, Height = 480;

    [Fact]
    public void TheKnightStrikesTurnsAndTakesAnEdit()
    {
        string folder = NewFolder(), chart = Path.Join(Work, "Knight/knight.chart");
        using var server = new Background(new("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", $"{Width}x{Height}x24", "-fbdir", folder])
        {
            RedirectStandardOutput = true,
        });
        string display = ":" + server.Process.StandardOutput.ReadLine();
        using var game = new Background(new(Dotnet, [Path.Join(Work, "Knight/bin/Debug/net8.0/Knight.dll")])
        {
            Environment = { ["DISPLAY"] = display, ["SDL_VIDEODRIVER"] = "x11", ["SDL_AUDIODRIVER"] = "dummy" },
        });
        string Xdotool(string words) => Run(folder, "env", [$"DISPLAY={display}", "xdotool", .. words.Split(' ')]).Output;
        string Title() => Xdotool("search --onlyvisible --name ^Knight: getwindowname");
        void Await(string part) => WaitUntil(() => { Assert.False(game.Process.HasExited); return Title().Contains(part); }, () => $"{Title()} lacks {part}");
        double PlumeX() => MeanColumnOf(0xE23036, Path.Join(folder, "Xvfb_screen0"));

        Await("idle0, 5 pots");
        Xdotool("search --onlyvisible --name ^Knight: windowfocus --sync");
        WaitUntil(() => Math.Abs(PlumeX() - Width / 2) < 20, () => $"the knight is at {PlumeX()}");

        string[] keys = ["Right", "Right+Down", "Down", "Down+Left", "Left", "Left+Up", "Up", "Up+Right"];
        Xdotool("keydown space");
        Await("4 pots");
        Xdotool("keyup space");
        for (int heading = 0; heading < keys.Length; heading++)
        {
            Xdotool($"keydown {keys[heading]}");
            Await($"run{heading},");
            Xdotool($"keyup {keys[heading]}");
        }
        Xdotool("keydown Left");
        WaitUntil(() => PlumeX() < Width / 4, () => $"the knight is at {PlumeX()}");
        Xdotool("keyup Left");
        Await("idle4,");

        File.WriteAllText(chart, File.ReadAllText(chart).Replace("entry play idle", "entry play run"));
        Await("run4,");
        Xdotool("keydown Escape");
        Assert.True(game.Process.WaitForExit(60_000));
        Assert.Equal(0, game.Process.ExitCode);
    }

    // Xvfb keeps its screen in an XWD file, which ends with the pixels.
    private static double MeanColumnOf(uint color, string screen)
    {
        byte[] pixels = File.ReadAllBytes(screen)[^(4 * Width * Height)..];
        return Enumerable.Range(0, Width * Height).Where(at => (BinaryPrimitives.ReadUInt32LittleEndian(pixels.AsSpan(4 * at)) & 0xFFFFFF) == color)
            .Select(at => (double)(at % Width)).DefaultIfEmpty(double.NaN).Average();
    }
}
