// The class that `stance build --csharp` writes.
using Charts;
using Weapon = Charts.Fighter.Enums.Weapon;

namespace Tests;

public class ClassTests
{
    [Fact]
    public void ValuesOfEachTypeAreProperties()
    {
        using Group group = Fighter.CreateGroup();
        var hero = new Fighter(group.Spawn()) { Speed = 3, Weapon = Weapon.Sword, Level = -4, Patience = Ms(450), Airborne = true };
        group.Tick(Frame);
        Assert.Equal((3f, Weapon.Sword, -4, Ms(450), true, 10), (hero.Speed, hero.Weapon, hero.Level, hero.Patience, hero.Airborne, hero.Health));
        Assert.True(hero.In(Fighter.States.Free_Falling) && hero.Playing(Fighter.Clips.Fall) && !hero.Playing(Fighter.Blends.Move));
        Assert.False(typeof(Fighter).GetProperty(nameof(Fighter.Health))!.CanWrite);
    }

    [Fact]
    public void EachCharacterHearsItsOwnSignalsMarkersAndWindows()
    {
        using Group group = Fighter.CreateGroup();
        Fighter hero = new(group.Spawn()), other = new(group.Spawn());
        var heard = new List<string>();
        hero.OnHurt += (left, by) => heard.Add($"hurt {left} {by}");
        hero.OnSwung += () => heard.Add("swung");
        hero.OnHitboxOpened += () => heard.Add("opened");
        hero.OnHitboxClosed += () => heard.Add("closed");
        hero.OnStep += () => heard.Add("step");
        other.OnHurt += (left, _) => heard.Add($"other {left}");
        hero.Speed = 4;
        hero.Attack();
        hero.Hit(damage: 3, by: Weapon.Sword);
        other.Hit(1, Weapon.Fists);
        group.Tick(Ms(800));
        Assert.Equal(["swung", "hurt 7 Sword", "opened", "closed", "step", "other 9"], heard);
    }

    [Fact]
    public void DisposingDespawnsOnceAndClosesWindows()
    {
        using Group group = Fighter.CreateGroup();
        var hero = new Fighter(group.Spawn());
        int closed = 0;
        hero.OnHitboxClosed += () => closed++;
        hero.Attack();
        group.Tick(Ms(150));
        Assert.True(hero.During(Fighter.Windows.Hitbox));
        hero.Dispose();
        hero.Dispose();
        Assert.Equal((1, 0), (closed, group.Stats.Instances));
    }

    [Fact]
    public void AnEventWhoseReportsAreOffRefusesHandlers()
    {
        using Group group = Fighter.CreateGroup(new GroupOptions { Reports = Reports.None });
        Assert.Contains("Reports.Marker", Assert.Throws<InvalidOperationException>(() => new Fighter(group.Spawn()).OnStep += () => { }).Message);
        Assert.Throws<InvalidOperationException>(() => group.Entered += _ => { });
    }

    [Fact]
    public void NamesThatCollideAllTakeASuffix()
    {
        using Group group = TableChart.CreateGroup();
        var odd = new TableChart(group.Spawn()) { JumpInput = true, InstanceInput = true, скорость = true, System = TableChart.Enums.System.Class };
        var heard = new List<string>();
        odd.OnHitSignal += (value, _) => heard.Add($"signal {value}");
        odd.OnHitMarker += () => heard.Add("marker");
        odd.Instance.Send("jump");
        group.Tick(Ms(500));
        Assert.Equal(["signal 7", "marker"], heard);
        Assert.True(odd.Instance.Get("jump").AsBool && odd.Instance.Get("instance").AsBool && odd.Instance.Get("скорость").AsBool);
        Assert.Empty(typeof(TableChart).GetMember("Jump"));
        Assert.Null(typeof(TableChart.States).GetProperty("States_AB"));
    }

    [Fact]
    public void EveryIdOfEveryClassIsInItsTable()
    {
        Type[] classes = [.. typeof(Fighter).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Character)))];
        Assert.True(classes.Length > 10);
        Assert.All(classes, type =>
        {
            using var group = (Group)type.GetMethod("CreateGroup")!.Invoke(null, [null])!;
            int CountIn(params string[] holders) => holders.Sum(holder => type.GetNestedType(holder)?.GetProperties().Length ?? 0);
            Assert.Equal(group.Chart.States.Length - 1, CountIn("States"));
            Assert.Equal(group.Chart.Motions.Length, CountIn("Clips", "Blends"));
            Assert.All(type.GetNestedTypes().SelectMany(holder => holder.GetProperties()), property =>
                Assert.Contains(Enum.GetValues<ItemKind>(), kind => group.Chart.Find(kind, (Id)property.GetValue(null)!) != null));
        });
    }

    [Fact]
    public void StripLeavesOutTheLines()
    {
        using Group stripped = Unnested.CreateGroup(), whole = Fighter.CreateGroup();
        Assert.Equal(0, stripped.Chart.States[1].Line);
        Assert.StartsWith("  state free", FighterText.Split('\n')[whole.Chart.States[1].Line - 1]);
    }
}
