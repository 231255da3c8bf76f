// No mistake of a game's can crash its process.
using System.Runtime.CompilerServices;
using Charts;

namespace Tests;

public class SafetyTests
{
    private static readonly Action<Instance>[] Changes =
    [
        it => it.Set("speed", 1f), it => it.Set("spin", true), it => it.Set("level", 1), it => it.Set("weapon", "sword"),
        it => it.Send("attack"), it => it.Get("speed"), it => it.Seed(1), it => it.TimeScale = 2, it => it.Tick(Frame),
        it => it.Despawn(), it => it.Snapshot(), it => it.Save(), it => it.BlendPoint("move"), it => it.User = "",
        it => it.Reported += _ => { }, it => _ = new Recorder(it),
    ];

    [Fact]
    public void AStaleInstanceIsRefusedAndLeavesItsSuccessorAlone()
    {
        using Group group = Fighter.CreateGroup();
        Instance stale = group.Spawn("first");
        stale.Despawn();
        Instance next = group.Spawn("second");
        group.Tick(Frame);
        byte[] before = next.Snapshot();
        foreach (Instance nobody in new[] { stale, default, group[5], group[-1] })
        {
            Assert.All(Changes, change => AssertRefused(Status.Stale, () => change(nobody)));
            AssertAnswersNothing(nobody);
            Assert.Null(nobody.User);
        }
        Assert.Equal(before, next.Snapshot());
    }

    [Fact]
    public void ADisposedGroupIsRefused()
    {
        Group group = Fighter.CreateGroup();
        Instance hero = group.Spawn();
        group.Bind("airborne", _ => true);
        group.Tick(Frame);
        byte[] snapshot = group.Snapshot();
        group.Dispose();
        group.Dispose();
        using Chart chart = Chart.Load(Fighter.Table);
        Action[] calls =
        [
            () => group.Tick(Frame), () => group.Spawn(), () => group.Reload(chart), () => group.Snapshot(), () => group.Restore(snapshot),
            () => group.Bind("airborne", _ => true), () => group.SetColumn("speed", [1f]), () => group.ReadPoses(new Sample[1]),
            () => group.ReadTravels("forward", new float[1]), () => _ = group.Stats, .. Changes.Select(change => (Action)(() => change(hero))),
        ];
        Assert.All(calls, call => Assert.Throws<ObjectDisposedException>(call));
        AssertAnswersNothing(hero);
    }

    [Fact]
    public void AChartLastsAsLongAsItsGroups()
    {
        Chart chart = Chart.Load(Fighter.Table);
        var group = new Group(chart);
        chart.Dispose();
        chart.Dispose();
        Instance hero = group.Spawn();
        group.Tick(Frame);
        Sample sample = hero.Pose[0];
        group.Dispose();
        Assert.Equal(("idle", "fighter"), (sample.Clip.Name, chart.Name));
        Assert.Throws<ObjectDisposedException>(() => new Group(chart));
        using Group other = Fighter.CreateGroup();
        Assert.Throws<ObjectDisposedException>(() => other.Reload(chart));
    }

    [Fact]
    public void AForgottenGroupIsCollectedWithItsChart()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static (WeakReference, Chart) Forget()
        {
            Group group = Fighter.CreateGroup();
            group.Bind("airborne", _ => group.IsDisposed);
            _ = new Recorder(group.Spawn(group));
            group.Tick(Frame);
            return (new WeakReference(group), group.Chart);
        }
        var (forgotten, chart) = Forget();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert.False(forgotten.IsAlive);
        Assert.Throws<ObjectDisposedException>(() => new Group(chart));
    }

    // As a Godot node does, whose finalizer calls its Dispose.
    [Fact]
    public void WhatWasFinalizedCanStillBeDisposed()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static WeakReference[] Forget()
        {
            Chart chart = Chart.Load(Fighter.Table);
            var group = new Group(chart);
            var link = new DebugLink();
            link.Add(group);
            IDisposable[] all = [new Recorder(group.Spawn()), link, group, chart];
            return [.. all.Select(each => new WeakReference(each, trackResurrection: true))];
        }
        WeakReference[] forgotten = Forget();
        GC.Collect();
        IDisposable[] finalized = [.. forgotten.Select(each => (IDisposable)each.Target!)];
        GC.WaitForPendingFinalizers();
        Assert.True(((Group)finalized[2]).IsDisposed);
        Array.ForEach(finalized, each => each.Dispose());
        Assert.Throws<ObjectDisposedException>(() => ((Recorder)finalized[0]).GetScenario());
    }

    [Fact]
    public void AHandlerThatThrowsLosesNoReport()
    {
        using Group group = Fighter.CreateGroup();
        List<string> heard = Listen(group);
        group.WindowOpened += report => throw new FormatException($"slot {report.Instance.Slot}");
        group.Spawn().Send("attack");
        Assert.Equal("slot 0", Assert.Throws<FormatException>(() => group.Tick(Ms(300))).Message);
        Assert.Equal("250ms Close base hitbox", heard[^1]);

        group.Spawn().Send("attack");
        group.Spawn().Send("attack");
        Assert.Equal(2, Assert.Throws<AggregateException>(() => group.Tick(Ms(300))).InnerExceptions.Count);
        group.Tick(Frame);
    }

    [Fact]
    public void APredicateThatThrowsKeepsItsAnswer()
    {
        using Group group = Fighter.CreateGroup();
        Instance hero = group.Spawn();
        group.Bind("airborne", _ => true);
        group.Tick(Frame);
        group.Bind("airborne", _ => throw new FormatException());
        Assert.Throws<FormatException>(() => group.Tick(Frame));
        Assert.Equal((true, Frame + Frame), (hero.In("free.falling"), hero.Clock));
    }

    [Fact]
    public void APredicateThatThrowsForSomeAnswersForTheOthers()
    {
        using Group group = Fighter.CreateGroup();
        Instance[] crowd = [.. Enumerable.Range(0, 600).Select(_ => group.Spawn())];
        int[] failing = [0, 1, 255, 256, 400, 599];
        group.Bind("airborne", instance => instance.Slot % 2 == 0);
        group.Tick(Frame);
        group.Bind("airborne", instance => failing.Contains(instance.Slot) ? throw new FormatException() : instance.Slot % 2 == 1);
        Assert.Equal(failing.Length, Assert.Throws<AggregateException>(() => group.Tick(Frame)).InnerExceptions.Count);
        Assert.All(crowd, each => Assert.Equal(each.Slot % 2 == 1 != failing.Contains(each.Slot), each.In("free.falling")));
    }

    [Fact]
    public void APredicateCannotChangeItsGroup()
    {
        using Group group = Fighter.CreateGroup();
        using Chart chart = Chart.Load(Fighter.Table);
        Instance hero = group.Spawn();
        Action[] calls =
        [
            group.Dispose, hero.Despawn, () => group.Tick(Frame), () => group.Spawn(), () => group.Reload(chart), () => hero.Set("speed", 1f),
            () => group.Bind("airborne", null), () => _ = new Recorder(hero),
        ];
        Assert.All(calls, call =>
        {
            group.Bind("airborne", _ => { call(); return false; });
            AssertRefused(Status.Busy, () => group.Tick(Frame));
        });
        Assert.True(hero.In("free.moving"));
    }

    [Fact]
    public void AHandlerMayDisposeTheGroupAndStillReadItsReport()
    {
        Group group = Fighter.CreateGroup();
        var heard = new List<string>();
        group.Emitted += report =>
        {
            AssertRefused(Status.Busy, () => group.Tick(Frame));
            group.Dispose();
            heard.Add(report.ToString());
        };
        group.Spawn().Send("hit", 3, "sword");
        group.Spawn().Send("hit", 4, "sword");
        group.Tick(Frame);
        Assert.Equal(["0ms Emit hurt 7 sword"], heard);
    }

    [Fact]
    public void AHandlerMayReloadAndReplaceInstances()
    {
        using Group group = Fighter.CreateGroup();
        var heard = new List<string>();
        group.Emitted += report =>
        {
            using Chart edited = Compilation.OfText("signal first\n" + FighterText).Load();
            group.Reload(edited);
            report.Instance.Despawn();
            group.Spawn("new");
            heard.Add($"{report.Instance.User} {report.Name} {report.Arguments[0]}");
        };
        group.Despawned += report => heard.Add($"{report.Instance.User} gone");
        for (int i = 0; i < 100; i++)
        {
            group.Spawn(i).Send("hit", -i, "sword");
        }
        group.Tick(Frame);
        Assert.Equal([.. Enumerable.Range(0, 100).Select(i => $"{i} hurt {10 + i}"), .. Enumerable.Range(0, 100).Select(i => $"{i} gone")], heard);
        Assert.Equal("new", group[99].User);
    }

    [Fact]
    public void ALoopOrANeverThrowsUnlessItIsHandled()
    {
        using Group group = Fighter.CreateGroup(new GroupOptions { CheckNever = true, Reports = Reports.None });
        Instance spinner = group.Spawn(), victim = group.Spawn();
        spinner.Set("spin", true);
        Assert.Contains("spinning", AssertRefused(Status.Loop, () => group.Tick(Frame)).Message);
        spinner.Despawn();
        var failures = new List<(Status, string)>();
        group.Failed += report => failures.Add((report.Status, report.Item!.Name));
        victim.Send("hit", 11, "fists");
        group.Tick(Frame);
        Assert.Equal([(Status.Never, "never health < 0")], failures);
    }

    [Fact]
    public void BadArgumentsAreNamed()
    {
        using Group group = Fighter.CreateGroup();
        Instance hero = group.Spawn();
        Assert.StartsWith("Cannot set 'sped': ", AssertRefused(Status.Name, () => hero.Set("sped", 1f)).Message);
        AssertRefused(Status.Type, () => hero.Set("health", 1));
        AssertRefused(Status.Type, () => hero.Set("speed", true));
        AssertRefused(Status.Argument, () => hero.Set("speed", float.NaN));
        AssertRefused(Status.Argument, () => hero.Send("hit", 1));
        AssertRefused(Status.Argument, () => group.Tick(-1.0));
        AssertRefused(Status.Limit, () => group.Tick(TimeSpan.FromHours(2)));
        AssertRefused(Status.Name, () => hero.Send(new string('é', 100_000)));
        Assert.Throws<ArgumentException>(() => hero.Send("attack\0"));
        Assert.Throws<ArgumentNullException>(() => hero.Send(null!));
        Assert.Throws<InvalidCastException>(() => hero.Get("speed").AsInt);
        Assert.Throws<ArgumentOutOfRangeException>(() => group.Tick(double.NaN));
    }

    [Fact]
    public void DamagedBytesAreRefused()
    {
        using Group group = Fighter.CreateGroup(), other = Unnested.CreateGroup();
        Instance hero = group.Spawn();
        AssertRefused(Status.Damaged, () => Chart.Load([]));
        AssertRefused(Status.Damaged, () => Chart.Load(Fighter.Table[..^1]));
        AssertRefused(Status.Damaged, () => hero.Load(hero.Save().AsSpan(1)));
        AssertRefused(Status.Foreign, () => hero.Load(other.Spawn().Save()));
        AssertRefused(Status.Foreign, () => group.Restore(other.Snapshot()));
        Assert.Throws<StanceException>(() => hero.Restore([]));
    }

    private static void AssertAnswersNothing(Instance nobody)
    {
        Assert.False(nobody.IsAlive || nobody.IsDone || nobody.In("free") || nobody.Playing("idle") || nobody.During("hitbox"));
        Assert.Equal((Duration.Zero, 0, 0, 0.0), (nobody.Clock, nobody.Pose.Length, nobody.GetActiveStates().Length, nobody.Travel("forward")));
    }
}
