// The chart written by hand as a switch for each layer, as in `character_switch.c`.
using Stance;

internal sealed class SwitchCrowd(Game game, bool polls)
{
    private readonly Figure[] figures = new Figure[game.Count];

    private enum Legs : byte { New, Idle, Run, Airborne }

    private enum Arms : byte { Idle, Start, End }

    public void Tick()
    {
        ReadOnlySpan<bool> airborne = game.Column(Game.Airborne), moving = game.Column(Game.Moving), attacking = game.Column(Game.Attacking);
        for (int i = 0; i < figures.Length; i++)
        {
            ref Figure figure = ref figures[i];
            Legs wanted = (polls ? game.Ask(Game.Airborne, i) : airborne[i]) ? Legs.Airborne
                : (polls ? game.Ask(Game.Moving, i) : moving[i]) ? Legs.Run
                : Legs.Idle;
            if (figure.Legs != wanted)
            {
                (figure.Legs, figure.LegsPlayhead) = (wanted, 0);
                Id clip = wanted == Legs.Idle ? Body.Clips.Idle : wanted == Legs.Run ? Body.Clips.Run : Body.Clips.Jump;
                game.Hear(i, ReportKind.Play, Body.Layers.LowerBody, clip);
            }
            int playhead = figure.LegsPlayhead + Game.Step, length = Lengths[(int)wanted];
            figure.LegsPlayhead = playhead < length ? playhead : wanted == Legs.Airborne ? length : playhead - length;

            switch (figure.Arms)
            {
                case Arms.Idle when polls ? game.Ask(Game.Attacking, i) : attacking[i]:
                    StartAttack(ref figure, i, Game.Step);
                    break;
                case Arms.Start when (figure.ArmsPlayhead += Game.Step) >= Game.HitDelay:
                    figure.Arms = Arms.End;
                    game.Hear(i, ReportKind.Emit, default, Body.Signals.AttackHit);
                    break;
                case Arms.End when (figure.ArmsPlayhead += Game.Step) >= Game.AttackLength:
                    EndAttack(ref figure, i, again: polls ? game.Ask(Game.Attacking, i) : attacking[i]);
                    break;
            }
        }
    }

    private static ReadOnlySpan<int> Lengths => [0, 1000 * Game.Millisecond, 600 * Game.Millisecond, 500 * Game.Millisecond];

    private void StartAttack(ref Figure figure, int actor, int playhead)
    {
        (figure.Arms, figure.ArmsPlayhead) = (Arms.Start, playhead);
        game.Hear(actor, ReportKind.Play, Body.Layers.UpperBody, Body.Clips.Attack);
    }

    private void EndAttack(ref Figure figure, int actor, bool again)
    {
        if (again)
        {
            StartAttack(ref figure, actor, figure.ArmsPlayhead - Game.AttackLength);
            return;
        }
        figure.Arms = Arms.Idle;
        game.Hear(actor, ReportKind.Stop, Body.Layers.UpperBody, Body.Clips.Attack);
    }

    private record struct Figure(Legs Legs, Arms Arms, int LegsPlayhead, int ArmsPlayhead);
}
