// The parts of the Godot add-on that need no Godot.
using System.Numerics;
using Charts;
using StanceGodot;

namespace Tests;

public class GodotLogicTests
{
    private const string Layered = """
        input speed, aim: float
        event next
        clip idle, run, a, b, c 1s loop
        blend move by speed smooth { idle at 0, run at 4 }
        parallel chart layered {
          layer legs { entry play move }
          layer arms {
            weight aim
            state s { entry play a fade 1s; on next -> t }
            state t { entry play move fade 1s; on next -> u }
            state u { entry play b fade 1s; on next -> v }
            state v { entry play c fade 1s; on next -> s }
          }
        }
        """;

    [Fact]
    public void AChainOfBlendsGivesEachClipItsWeight()
    {
        using Group group = GroupOf(Layered);
        Instance hero = group.Spawn();
        var (plan, random, growths, most) = (new BlendPlan(group.Chart), new Random(1), 0, 0);
        for (int frame = 0; frame < 300; frame++)
        {
            hero.Set("speed", 4 * random.NextSingle());
            hero.Set("aim", frame % 50 < 5 ? 0 : random.NextSingle());
            if (frame % 7 == 0)
            {
                hero.Send("next");
            }
            group.Tick(Frame);
            Sample[] pose = hero.Pose.ToArray();
            growths += plan.Update(pose) ? 1 : 0;
            for (int layer = 0; layer < plan.Layers.Length; layer++)
            {
                Sample[] expected = [.. pose.Where(sample => sample.LayerIndex == layer)];
                List<BlendSlot> slots = plan.Layers[layer].Slots;
                most = Math.Max(most, expected.Length);
                for (int i = 0; i < slots.Count; i++)
                {
                    double weight = slots.Skip(i + 1).Aggregate(plan.Layers[layer].Amount * (i == 0 ? 1 : slots[i].Amount), (left, later) => left * (1 - later.Amount));
                    Sample sample = expected.ElementAtOrDefault(i);
                    Assert.Equal((sample.Clip, sample.Phase), (slots[i].Clip, slots[i].Phase));
                    Assert.Equal(sample.Weight, weight, 1e-9);
                }
            }
        }
        Assert.True(most > 4 && growths <= 4, $"{most} clips, {growths} rebuilds");
        Assert.Empty(plan.Layers[0].Slots);
    }

    [Fact]
    public void ASpriteShowsTheHeaviestClipThatIsPlayed()
    {
        using Group group = GroupOf(Layered);
        Instance hero = group.Spawn();
        hero.Set("speed", 3);
        group.Tick(Ms(2000));
        Assert.Equal("run", FrameTimeline.Choose(hero.Pose, default)?.Clip.Name);
        hero.Set("aim", 0.1f);
        hero.Send("next");
        hero.Send("next");
        group.Tick(Ms(10));
        Assert.Equal("b", FrameTimeline.Choose(hero.Pose, default)?.Clip.Name);
        Assert.Equal("run", FrameTimeline.Choose(hero.Pose, "legs")?.Clip.Name);
        Assert.Null(FrameTimeline.Choose(hero.Pose, "base"));
    }

    [Fact]
    public void FramesByPhaseAreTheChartsFrames()
    {
        var options = new CompileOptions { ReadFile = _ => "clips: {jab: {frames: [100ms, 300ms, 50ms, 150ms]}}"u8.ToArray() };
        using var group = new Group(Compilation.OfText("clips from \"a.yaml\"; chart c { entry play jab }", options).Load());
        Instance hero = group.Spawn();
        var timeline = new FrameTimeline([0.1f, 0.3f, 0.05f, 0.15f]);
        for (int frame = 0; frame < 40; frame++)
        {
            group.Tick(Frame);
            Assert.Equal(hero.Pose[0].Frame, timeline.FrameAt(hero.Pose[0].Phase));
        }
        Assert.Equal((3, 0), (timeline.FrameAt(1), new FrameTimeline([]).FrameAt(0.5)));
    }

    [Theory]
    [InlineData("spine", "Rig/Skeleton3D:hand", true)]
    [InlineData("spine", "Rig/Skeleton3D:spine", true)]
    [InlineData("spine", "Rig/Skeleton3D:hips", false)]
    [InlineData("Arm", "Body/Arm/Hand:rotation", true)]
    [InlineData("Arm", "Body/Armour:rotation", false)]
    [InlineData("", "Body", true)]
    public void AMaskCoversWhatHangsFromIt(string mask, string track, bool covers)
    {
        var parents = new Dictionary<string, string> { ["hand"] = "arm", ["arm"] = "spine", ["spine"] = "hips" };
        Assert.Equal(covers, Tracks.IsInMask(mask.Split(' ', StringSplitOptions.RemoveEmptyEntries), track, bone => parents.GetValueOrDefault(bone)));
    }

    [Theory]
    [InlineData("moves/run", "moves/run")]
    [InlineData("Walk-loop", "Walk")]
    [InlineData("mixamo:Jump", "mixamo_Jump")]
    [InlineData("swim", null)]
    public void AClipFindsItsImportedAnimation(string clip, string? animation) =>
        Assert.Equal(animation, Tracks.FindAnimation(clip, name => name is "moves/run" or "Walk" or "mixamo_Jump"));

    [Fact]
    public void RootMotionIsAStepAndATurn()
    {
        using Group group = GroupOf("""
            clip arc 1s { travel root_z = 0 at 0%, 2 at 100%; travel root_x = 0 at 0%, -1 at 100%; travel root_yaw = 0 at 0%, 180 at 100% }
            chart c { entry play arc }
            """);
        Instance hero = group.Spawn();
        var (place, heading) = (Vector3.Zero, 0f);
        for (int frame = 0; frame < 20; frame++)
        {
            hero.Tick(Ms(50));
            RootMotion motion = RootMotion.Of(hero);
            place += Vector3.Transform(motion.Step, Quaternion.CreateFromAxisAngle(Vector3.UnitY, heading));
            heading += motion.Turn;
        }
        // Even at 20 frames a second, it ends where the half circle does.
        Assert.InRange(Vector3.Distance(new Vector3(4, 0, 2) / MathF.PI, place), 0, 0.002);
        Assert.Equal(MathF.PI, heading, 0.0001);
        Assert.Equal(new Vector3(-1, -9, 2), RootMotion.VelocityFor(new(-0.5f, 7, 1), 0.5, -9));
        Assert.Equal(new Vector3(0, -9, 0), RootMotion.VelocityFor(Vector3.Zero, 0, -9));
    }

    [Fact]
    public void AScriptsValuesTakeTheChartsTypes()
    {
        using Group group = Fighter.CreateGroup();
        var hero = new Fighter(group.Spawn());
        ScriptValues.Set(hero.Instance, "speed", 2L);
        ScriptValues.Set(hero.Instance, "level", 3.0);
        ScriptValues.Set(hero.Instance, "patience", 0.25);
        ScriptValues.Set(hero.Instance, "weapon", "sword");
        ScriptValues.Send(hero.Instance, "hit", [4L, "fists"]);
        group.Tick(Frame);
        Assert.Equal((2f, 3, Ms(250), Fighter.Enums.Weapon.Sword, 6), (hero.Speed, hero.Level, hero.Patience, hero.Weapon, hero.Health));
        AssertRefused(Status.Type, () => ScriptValues.Set(hero.Instance, "level", 3.5));
        AssertRefused(Status.Name, () => ScriptValues.Send(hero.Instance, "hti", [1L]));
        Assert.Throws<OverflowException>(() => ScriptValues.Set(hero.Instance, "level", 1L << 40));
        Assert.Throws<ArgumentException>(() => ScriptValues.Set(hero.Instance, "speed", null));
    }

    [Fact]
    public void TheEditorRunsSourcesAndAnExportRunsTheirTables()
    {
        string project = NewFolder(), main = Path.Join(Directory.CreateDirectory(Path.Join(project, "actors")).FullName, "a.chart");
        File.WriteAllText(main, "import \"../part.chart\"; chart first {}");
        File.WriteAllText(Path.Join(project, "part.chart"), "input x: int");
        File.WriteAllText(Path.Join(Directory.CreateDirectory(Path.Join(project, ".godot")).FullName, "b.chart"), "chart b {}");
        var errors = new List<string>();
        var editor = new ChartLibrary(path => Path.Join(project, path["res://".Length..]), _ => null, errors.Add, null);
        Group group = editor.GroupOf("res://actors/a.chart");
        Assert.Same(group, editor.GroupOf("res://actors/a.chart"));
        File.WriteAllText(main, "chart second {}");
        editor.Update(1);
        Assert.Equal("second", group.Chart.Name);

        File.WriteAllBytes(Path.Join(project, "built.chartb"), Fighter.Table.ToArray());
        File.WriteAllText(main + "b", "an old table");
        var tables = ChartLibrary.TablesOfProject(project, errors.Add);
        Assert.Equal(["res://built.chartb", "res://actors/a.chartb"], tables.Keys);
        var exported = new ChartLibrary(_ => null, path => tables.GetValueOrDefault(path), errors.Add, null);
        Assert.Equal("second", exported.GroupOf("res://actors/a.chart").Chart.Name);
        Assert.Equal("fighter", exported.GroupOf("res://built.chartb").Chart.Name);
        Assert.Throws<FileNotFoundException>(() => exported.GroupOf("res://none.chart"));

        File.WriteAllText(main, "chart {");
        ulong frame = 2;
        WaitUntil(() => { editor.Update(frame++); return errors.Count > 0; }, () => "the error was not shown");
        Assert.Contains("a.chart:1:", Assert.Single(errors));
        ChartLibrary.TablesOfProject(project, errors.Add);
        Assert.Equal([errors[0], errors[0]], errors);
    }
}
