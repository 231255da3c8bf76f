// The chart on Stateless, which has neither regions nor time. So an actor has a machine for each layer, and the game keeps
// the arms' timer. A trigger is fired only when it leads to a transition.
using Stance;
using Stateless;

internal sealed class StatelessCrowd(Game game)
{
    private readonly Actor[] actors = [.. Enumerable.Range(0, game.Count).Select(number => new Actor(game, number))];

    private enum Legs { New, Idle, Run, Airborne }

    private enum Arms { Idle, Start, End }

    private enum Cue { Attack, Hit, Finish }

    public void Tick()
    {
        ReadOnlySpan<bool> airborne = game.Column(Game.Airborne), moving = game.Column(Game.Moving), attacking = game.Column(Game.Attacking);
        for (int i = 0; i < actors.Length; i++)
        {
            actors[i].Update(airborne[i] ? Legs.Airborne : moving[i] ? Legs.Run : Legs.Idle, attacking[i]);
        }
    }

    private sealed class Actor
    {
        private readonly StateMachine<Legs, Legs> legsMachine;
        private readonly StateMachine<Arms, Cue> armsMachine;
        private Legs legs;
        private Arms arms;
        private int playhead;

        public Actor(Game game, int number)
        {
            legsMachine = new(() => legs, state => legs = state, FiringMode.Immediate);
            legsMachine.Configure(Legs.New).Permit(Legs.Idle, Legs.Idle).Permit(Legs.Run, Legs.Run).Permit(Legs.Airborne, Legs.Airborne);
            Action Playing(Id layer, Id clip) => () => game.Hear(number, ReportKind.Play, layer, clip);
            legsMachine.Configure(Legs.Idle).OnEntry(Playing(Body.Layers.LowerBody, Body.Clips.Idle))
                .Permit(Legs.Run, Legs.Run).Permit(Legs.Airborne, Legs.Airborne);
            legsMachine.Configure(Legs.Run).OnEntry(Playing(Body.Layers.LowerBody, Body.Clips.Run))
                .Permit(Legs.Idle, Legs.Idle).Permit(Legs.Airborne, Legs.Airborne);
            legsMachine.Configure(Legs.Airborne).OnEntry(Playing(Body.Layers.LowerBody, Body.Clips.Jump))
                .Permit(Legs.Idle, Legs.Idle).Permit(Legs.Run, Legs.Run);

            armsMachine = new(() => arms, state => arms = state, FiringMode.Immediate);
            armsMachine.Configure(Arms.Idle).OnEntry(() => game.Hear(number, ReportKind.Stop, Body.Layers.UpperBody, Body.Clips.Attack))
                .Permit(Cue.Attack, Arms.Start);
            armsMachine.Configure(Arms.Start).OnEntry(Playing(Body.Layers.UpperBody, Body.Clips.Attack)).Permit(Cue.Hit, Arms.End);
            armsMachine.Configure(Arms.End).OnEntry(() => game.Hear(number, ReportKind.Emit, default, Body.Signals.AttackHit))
                .Permit(Cue.Attack, Arms.Start).Permit(Cue.Finish, Arms.Idle);
        }

        public void Update(Legs wanted, bool attacks)
        {
            if (legs != wanted)
            {
                legsMachine.Fire(wanted);
            }
            playhead = arms == Arms.Idle ? Game.Step : playhead + Game.Step;
            if (arms == Arms.Idle && attacks)
            {
                armsMachine.Fire(Cue.Attack);
            }
            else if (arms == Arms.Start && playhead >= Game.HitDelay)
            {
                armsMachine.Fire(Cue.Hit);
            }
            else if (arms == Arms.End && playhead >= Game.AttackLength)
            {
                playhead -= Game.AttackLength;
                armsMachine.Fire(attacks ? Cue.Attack : Cue.Finish);
            }
        }
    }
}
