// The chart on Stance, with its inputs handed over in each of the three ways.
using Stance;

internal sealed class StanceCrowd
{
    private readonly Game game;
    private readonly Group group;
    private readonly Body[] bodies;
    private readonly bool byColumns, bySetters;

    public StanceCrowd(Game game, string style)
    {
        this.game = game;
        (byColumns, bySetters) = (style == "columns", style == "setters");
        const Reports Heard = Reports.Play | Reports.Stop | Reports.Emit | Reports.Marker | Reports.Open | Reports.Close;
        group = Body.CreateGroup(new GroupOptions { Capacity = game.Count, Reports = Heard });
        group.Reported += report => game.Hear(report.Instance.Slot, report.Kind, report.Layer, report.Id);
        bodies = [.. Enumerable.Range(0, game.Count).Select(_ => new Body(group.Spawn()))];
        if (style == "predicates")
        {
            group.Bind(Body.Values.Airborne, instance => game.Ask(Game.Airborne, instance.Slot));
            group.Bind(Body.Values.Moving, instance => game.Ask(Game.Moving, instance.Slot));
            group.Bind(Body.Values.Attacking, instance => game.Ask(Game.Attacking, instance.Slot));
        }
    }

    public void Tick()
    {
        ReadOnlySpan<bool> airborne = game.Column(Game.Airborne), moving = game.Column(Game.Moving), attacking = game.Column(Game.Attacking);
        if (byColumns)
        {
            group.SetColumn(Body.Values.Airborne, airborne);
            group.SetColumn(Body.Values.Moving, moving);
            group.SetColumn(Body.Values.Attacking, attacking);
        }
        else if (bySetters)
        {
            for (int i = 0; i < bodies.Length; i++)
            {
                Body body = bodies[i];
                body.Airborne = airborne[i];
                body.Moving = moving[i];
                body.Attacking = attacking[i];
            }
        }
        group.Tick(new Duration(Game.Step));
    }
}
