// What the scenarios do not reach: introspection, crowds, rollback, and the details of reports.
using System.Numerics;
using Charts;
using Weapon = Charts.Fighter.Enums.Weapon;

namespace Tests;

public class RuntimeTests
{
    [Fact]
    public void AChartDescribesItself()
    {
        using Chart chart = Chart.Load(Fighter.Table);
        Item hit = chart.Find(ItemKind.Event, "hit")!, moving = chart.Find(ItemKind.State, "free.moving")!;
        Assert.Equal(("fighter", 60), (chart.Name, chart.Fps));
        Assert.Equal(["damage", "by"], hit.Parameters.ToArray().Select(parameter => parameter.Name));
        Assert.Equal(["fists", "sword"], hit.Parameters[1].Members.ToArray().Select(member => member.Name));
        Assert.Equal(("moving", "free.moving", "free", true), (moving.Name, moving.Id.Name, moving.Parent!.Name, moving.Is(Traits.Leaf)));
        Assert.Equal((Ms(1000), 4), (chart.Find(ItemKind.Motion, "idle")!.Length, chart.Find(ItemKind.Motion, "idle")!.Count));
        Assert.Null(chart.Find(ItemKind.State, "moving"));
    }

    [Fact]
    public void APlayReportHasItsTiming()
    {
        using Group group = Fighter.CreateGroup();
        Instance hero = group.Spawn("me");
        group.Tick(Ms(50));
        var plays = new List<object>();
        group.Played += it => plays.Add((it.Time, it.Name, it.Layer.Name, it.Previous.Name, it.Fade, it.Rate, it.Loops, it.Instance, it.Instance.User));
        hero.Set("airborne", true);
        group.Tick(1f / 60);
        Assert.Equal([(Ms(50), "fall", "base", "idle", Ms(100), 1.0, true, hero, (object?)"me")], plays);
        Assert.Equal(Ms(50) + Frame, hero.Clock);
    }

    [Fact]
    public void ManyReportsKeepTheirOrderAndArguments()
    {
        using Group group = Fighter.CreateGroup();
        var heard = new List<(int, int)>();
        group.Emitted += report => heard.Add((report.Instance.Slot, report.Arguments[0].AsInt));
        for (int i = 0; i < 500; i++)
        {
            group.Spawn().Send("hit", -i, "sword");
        }
        group.Tick(Frame);
        Assert.Equal(Enumerable.Range(0, 500).Select(i => (i, 10 + i)), heard);
    }

    [Fact]
    public void ColumnsSetEachSlot()
    {
        using Group group = Fighter.CreateGroup();
        Fighter[] crowd = [new(group.Spawn()), new(group.Spawn()), new(group.Spawn())];
        (bool Spin, float Speed)[] rows = [(true, 1), (false, 2), (true, 3)];
        group.SetColumn<(bool, float), float>("speed", rows, in rows[0].Speed);
        group.SetColumn("airborne", [true, true], firstSlot: 1);
        group.SetColumn("level", new[] { 7, 8, 9 });
        group.SetColumn<Duration>("patience", [Ms(1), Ms(2), Ms(3)]);
        group.SetColumn<Weapon>("weapon", [Weapon.Sword]);
        group.SetColumn<Id>("weapon", ["sword"], firstSlot: 2);
        group.SetColumn("speed", ReadOnlySpan<float>.Empty);
        Assert.Equal(
            [(1f, false, 7, Ms(1), Weapon.Sword), (2f, true, 8, Ms(2), Weapon.Fists), (3f, true, 9, Ms(3), Weapon.Sword)],
            crowd.Select(one => (one.Speed, one.Airborne, one.Level, one.Patience, one.Weapon)));
        Assert.Throws<ArgumentException>(() => group.SetColumn<(bool, float), float>("speed", rows, in rows[1].Speed));
        Assert.Throws<StanceException>(() => group.SetColumn("level", new int[4]));
        AssertRefused(Status.Type, () => group.SetColumn<double>("speed", [1.0]));
    }

    [Fact]
    public void ACrowdReadsAsItsInstancesDo()
    {
        using Group group = Fighter.CreateGroup();
        Fighter walker = new(group.Spawn()) { Speed = 1 }, runner = new(group.Spawn()) { Speed = 4 }, striker = new(group.Spawn());
        striker.Attack();
        group.Tick(Ms(200));
        group.Tick(Ms(100));
        Sample[] expected = [.. walker.Pose, .. runner.Pose, .. striker.Pose], full = new Sample[4];
        var compact = new CompactSample[4];
        Assert.Equal((4, 4, 1), (group.ReadPoses(full), group.ReadPoses(compact), group.ReadPoses(Span<Sample>.Empty, firstSlot: 1, slotCount: 1)));
        Assert.Equal(expected, full);
        Assert.Equal(expected.Select(it => (it.Slot, it.ClipIndex, (float)it.Weight)), compact.Select(it => (it.Slot, it.ClipIndex, it.Weight)));

        float[] travels = new float[2], curves = new float[3];
        group.ReadTravels(Fighter.Travels.Forward, travels, firstSlot: 1);
        group.ReadCurves(Fighter.Curves.Grip, curves);
        Assert.Equal([0.5f, 0], travels);
        Assert.Equal([0, 0, 0.75f], curves);
        Assert.Equal((0.5f, 0.75f), ((float)runner.Travel("forward"), (float)striker.Curve("grip")));
    }

    [Fact]
    public void TimersAndBlendsCanBeRead()
    {
        using Group group = Fighter.CreateGroup();
        var fighter = new Fighter(group.Spawn());
        fighter.Instance.TimeScale = 0.5f;
        Instance hero = fighter.Instance;
        hero.Set("speed", 2);
        hero.Send("attack");
        hero.Tick(Ms(200));
        var timers = new RunningTimer[2];
        Assert.Equal(1, hero.ReadTimers(timers));
        Assert.Equal((Ms(300), "attacking", false), (timers[0].Left, timers[0].State.Name, timers[0].Repeats));
        Assert.Equal((Ms(100), Ms(900), Ms(300)), (hero.Elapsed("attacking"), hero.TimerLeft("cooldown"), hero.Remaining("base")));
        Assert.Equal((new Vector2(2, 0), 0.5f, true), (hero.BlendPoint("move"), hero.TimeScale, hero.During("base", "hitbox")));
    }

    [Fact]
    public void RollbackBringsBackADespawnedInstanceAndAsksItsPredicates()
    {
        using Group group = Fighter.CreateGroup();
        Instance stays = group.Spawn("stays"), goes = group.Spawn("goes");
        group.Tick(Frame);
        Assert.False(group.TrySnapshot(new byte[8], out int size));
        byte[] snapshot = group.Snapshot();
        Assert.Equal(size, snapshot.Length);
        goes.Despawn();
        Instance later = group.Spawn("later");
        group.Tick(Frame);

        group.Restore(snapshot);
        Assert.Equal((true, false, "stays", null), (goes.IsAlive, later.IsAlive, stays.User, goes.User));
        group.Bind("airborne", instance => instance == goes);
        group.Tick(Frame);
        Assert.Equal((false, true, Frame + Frame), (stays.In("free.falling"), goes.In("free.falling"), goes.Clock));
    }

    [Fact]
    public void AnEventsLifeCanBeFollowed()
    {
        using Group group = Fighter.CreateGroup(new GroupOptions { Reports = Reports.Events });
        List<string> heard = Listen(group);
        Instance hero = group.Spawn();
        hero.Send("attack");
        hero.Send("attack");
        group.Tick(Ms(100));
        var held = new HeldEvent[1];
        Assert.Equal((1, "attack", Ms(50)), (hero.ReadHeldEvents(held), held[0].Id.Name, held[0].Left));
        group.Reported += report => Assert.Equal((ItemKind.Event, "attack"), (report.Item!.Kind, report.Item.Name));
        group.Tick(Ms(100));
        Assert.Equal(["0ms Taken attack", "0ms Held attack", "150ms Expired attack"], heard);
    }

    [Fact]
    public void ARecordingReplaysAfterItsGroupIsGone()
    {
        Group group = Fighter.CreateGroup();
        var hero = new Fighter(group.Spawn());
        hero.Hit(1, Weapon.Fists);
        group.Tick(Ms(100));
        var recorder = new Recorder(hero.Instance, name: "défaut");
        hero.Hit(2, Weapon.Sword);
        group.Tick(Frame);
        group.Dispose();
        string folder = NewFolder();
        File.WriteAllText(Path.Join(folder, "bug.scenario"), recorder.GetScenario());
        string trace = OutputOf(folder, Path.Join(Build, "stance"), "run", Path.Join(Work, "Tests/fighter.chart"), "bug.scenario");
        Assert.Equal("0.000 scenario \"défaut\"\n100.000 emit hurt 7 sword\n", trace);
        recorder.Dispose();
        Assert.Throws<ObjectDisposedException>(recorder.GetScenario);
    }

    [Fact]
    public void APredicateCanBeUnbound()
    {
        using Group group = Fighter.CreateGroup();
        Instance hero = group.Spawn();
        group.Bind("airborne", _ => true);
        group.Tick(Frame);
        Assert.True(hero.In("free.falling"));
        group.Bind("airborne", null);
        hero.Set("airborne", false);
        group.Tick(Frame);
        Assert.True(hero.In("free.moving"));
        AssertRefused(Status.Type, () => group.Bind("speed", _ => true));
    }

    [Fact]
    public void APredicateStaysBoundThroughAnEditThatLacksIt()
    {
        using Group group = Fighter.CreateGroup();
        using Chart without = Compilation.OfText("chart fighter {}").Load(), with = Chart.Load(Fighter.Table);
        Instance hero = group.Spawn();
        group.Bind("airborne", _ => true);
        group.Reload(without);
        group.Tick(Frame);
        group.Reload(with);
        group.Tick(Frame);
        Assert.True(hero.In("free.falling"));
    }

    // The binding skips a bool that it knows to be equal. Forty of them are more than it can know of.
    [Fact]
    public void ABoolReadsBackAsItWasSetWhateverCameBefore()
    {
        string[] names = [.. Enumerable.Range(0, 40).Select(number => $"b{number}")];
        string text = $"predicate {string.Join(", ", names)}; chart c {{ state s {{ when b0 and b1 -> t }}; state t {{ when not b0 -> s }} }}";
        using Chart chart = Compilation.OfText(text).Load(), empty = Compilation.OfText("chart c {}").Load();
        using var group = new Group(chart);
        var random = new Random(1);
        List<Instance> all = [group.Spawn(), group.Spawn()];
        var (world, snapshot, save) = (group.Snapshot(), all[0].Snapshot(), all[0].Save());
        Action<Instance, Id, bool>[] others =
        [
            (it, name, value) => it.Set(name, (Value)value), (it, name, value) => group.SetColumn(name, [value], it.Slot),
            (it, _, _) => it.Restore(snapshot), (it, _, _) => it.Load(save), (_, _, _) => group.Restore(world),
            (it, _, _) => (world, snapshot, save) = (group.Snapshot(), it.Snapshot(), it.Save()),
            (_, _, _) => { group.Reload(empty); group.Reload(chart); }, (it, _, _) => { it.Despawn(); all.Add(group.Spawn()); },
            (it, name, value) => { group.Bind(name, _ => value); it.Set(name, !value); group.Tick(Frame); it.Set(name, !value); Assert.Equal(!value, it.Get(name).AsBool); group.Bind(name, null); },
        ];
        for (int round = 0; round < 20_000; round++)
        {
            var (it, name, value) = (random.Next(8) == 0 ? all[random.Next(all.Count)] : group[random.Next(2)], names[random.Next(random.Next(2) == 0 ? 2 : 40)], random.Next(2) == 0);
            if (!it.IsAlive)
            {
                AssertRefused(Status.Stale, () => it.Set(name, value));
            }
            else if (random.Next(10) == 0)
            {
                others[random.Next(others.Length)](it, name, value);
            }
            else
            {
                it.Set(name, value);
                Assert.Equal(value, it.Get(name).AsBool);
            }
        }
        Instance last = group[0];
        last.Set("b0", true);
        group.Dispose();
        Assert.Throws<ObjectDisposedException>(() => last.Set("b0", true));
    }

    [Fact]
    public void ASteadyFrameAllocatesNothing()
    {
        using Group group = Fighter.CreateGroup(new GroupOptions { Reports = Reports.Default | Reports.Trace });
        Fighter[] crowd = [.. Enumerable.Range(0, 100).Select(_ => new Fighter(group.Spawn()))];
        var (speeds, poses, buffer, states) = (new float[100], new CompactSample[1000], new byte[1 << 18], new Item[8]);
        int frame = 0, heard = 0;
        group.Bind(Fighter.Values.Airborne, instance => (frame + instance.Slot) % 90 < 10);
        group.Reported += report => heard += report.Name.Length + report.Arguments.Length;
        Array.ForEach(crowd, one => one.OnHurt += (_, _) => heard++);
        void Play(int frames)
        {
            for (int end = frame + frames; frame < end; frame++)
            {
                Array.Fill(speeds, frame % 5);
                group.SetColumn(Fighter.Values.Speed, speeds);
                Fighter one = crowd[frame % crowd.Length];
                one.Attack();
                one.Hit(0, Weapon.Sword);
                one.Instance.Set("level", frame);
                group.Spawn(one).Despawn();
                group.Tick(1f / 60);
                heard += one.Pose[0].Clip.Name.Length + group.ReadPoses(poses) + one.Health + one.Instance.ReadActiveStates(states);
                group.TrySnapshot(buffer, out int size, trusted: true);
                group.Restore(buffer.AsSpan(0, size), trusted: true);
            }
        }
        Play(1000);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Play(500);
        Assert.Equal(before, GC.GetAllocatedBytesForCurrentThread());
    }

    [Fact]
    public void TheRigPosesLimbs()
    {
        Assert.True(Rig.Reach(new(1, 1), new(6, 1), 3, 4, Bend.Positive, out Limb limb));
        Assert.True(Vector2.Distance(new(2.8f, -1.4f), limb.Joint) < 1e-4f && Vector2.Distance(new(6, 1), limb.Tip) < 1e-4f, $"{limb.Joint}");
        Wall[] walls = [new(new(9, 0), new(9, 9)), new(new(0, 2), new(4, 2))];
        WallContact contact = Rig.NearestWall(new(1, 5), 10, walls)!.Value;
        Assert.Equal((new Vector2(1, 2), Vector2.UnitY, 3f, 1), (contact.Point, contact.Normal, contact.Distance, contact.Wall));
        Assert.Null(Rig.NearestWall(new(1, 5), 1, walls));
        Assert.Equal(new Vector2(13, 21), new Gait(new(10, 20), new(3, 2), 1, 5).Target(0, 5));
        var mixer = new BoneMixer();
        mixer.Mix(350, 1);
        mixer.Mix(30, 1);
        Assert.Equal(10, mixer.Flush(0), 0.01);
        Assert.Equal(45, mixer.Flush(45));
    }
}
