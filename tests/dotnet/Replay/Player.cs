// Plays the commands that tests/bindings/write_replays.c describes, and gives the trace.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Stance;

namespace Replay
{
    public sealed class Player
    {
        private readonly List<Chart> tables = new();
        private readonly Dictionary<Id, double> travelled = new();
        private readonly Trace trace = new();
        private Group? group;
        private Instance hero;
        private bool hasLooped;
        private (Chart Chart, byte[] Snapshot, byte[] Save) saved;

        public static string Play(string path)
        {
            var player = new Player();
            foreach (string[] fields in File.ReadLines(path).Select(line => line.Split('\t')))
            {
                if (!player.hasLooped || fields[0] is "begin" or "table" or "spell")
                {
                    player.Do(fields);
                }
            }
            player.group?.Dispose();
            player.tables.ForEach(chart => chart.Dispose());
            return player.trace.ToString();
        }

        private static long Whole(string text) => long.Parse(text, CultureInfo.InvariantCulture);

        private static Value[] ValuesIn(string[] fields) => Enumerable.Range(1, fields.Length / 2 - 1).Select(i => fields[2 * i] switch
        {
            "bool" => fields[2 * i + 1] == "1",
            "int" => (int)Whole(fields[2 * i + 1]),
            "float" => (float)double.Parse(fields[2 * i + 1], CultureInfo.InvariantCulture),
            "duration" => new Duration(Whole(fields[2 * i + 1])),
            _ => (Value)fields[2 * i + 1],
        }).ToArray();

        private void Do(string[] fields)
        {
            Action command = fields[0] switch
            {
                "table" => () => tables.Add(Chart.Load(
                    Enumerable.Range(0, fields[1].Length / 2).Select(i => Convert.ToByte(fields[1].Substring(2 * i, 2), 16)).ToArray())),
                "spell" => () => trace.Spell(fields[1], fields[2]),
                "begin" => Begin,
                "scenario" => () => trace.Add(Duration.Zero, $"scenario \"{fields[1]}\""),
                "seed" => () => hero.Seed(ulong.Parse(fields[1], CultureInfo.InvariantCulture)),
                "set" => () => Set(fields[1], ValuesIn(fields)[0]),
                "send" => () => hero.Send(fields[1], ValuesIn(fields)),
                "tick" => () => Tick(new Duration(Whole(fields[1])), Whole(fields[2])),
                "states" => () => trace.AddStates(hero),
                "pose" => () => trace.AddPose(hero),
                "show" => () => trace.Add(hero.Clock, $"value {fields[1]} {trace.Words(Query(fields))}"),
                "save" => () => saved = (hero.Group.Chart, hero.Snapshot(), hero.Save()),
                "restore" => Restore,
                "reload" => () => hero.Group.Reload(tables[(int)Whole(fields[1])]),
                "despawn" => hero.Despawn,
                _ => throw new InvalidDataException($"unknown command '{fields[0]}'"),
            };
            command();
        }

        private void Begin()
        {
            group?.Dispose();
            group = new Group(tables[0], new GroupOptions { Reports = Reports.Default | Reports.Trace, CheckNever = true });
            group.Reported += report =>
            {
                if (!hasLooped)
                {
                    trace.Add(report);
                }
            };
            group.Failed += report => hasLooped |= report.Status != Status.Never;
            hero = group.Spawn();
            hero.Seed(0);
            hasLooped = false;
            travelled.Clear();
        }

        // By the overload that a game would use.
        private void Set(Id input, Value value)
        {
            Action set = value.Type switch
            {
                DataType.Bool => () => hero.Set(input, value.AsBool),
                DataType.Int => () => hero.Set(input, value.AsInt),
                DataType.Float => () => hero.Set(input, value.AsFloat),
                _ => () => hero.Set(input, value),
            };
            set();
        }

        private void Tick(Duration time, long times)
        {
            travelled.Clear();
            for (long i = 0; i < times && !hasLooped; i++)
            {
                hero.Group.Tick(time);
                foreach (Item travel in hero.Group.Chart.Items(ItemKind.Travel).ToArray())
                {
                    travelled[travel.Id] = travelled.GetValueOrDefault(travel.Id) + hero.Travel(travel.Id);
                }
            }
        }

        private void Restore()
        {
            if (saved.Chart == hero.Group.Chart)
            {
                hero.Restore(saved.Snapshot);
            }
            else
            {
                hero.Load(saved.Save, anyChart: true);
            }
        }

        private Value Query(string[] fields)
        {
            Id name = fields[3];
            IEnumerable<Sample> samples = hero.Pose.ToArray().Where(sample => sample.Clip == name);
            return fields[2] switch
            {
                "value" => hero.Get(name),
                "in" => hero.In(name),
                "elapsed" => hero.Elapsed(name),
                "finished" => hero.Finished(name),
                "progress" => hero.Progress(name),
                "remaining" => hero.Remaining(name),
                "playing" => hero.Playing(name),
                "during" => fields.Length > 4 ? hero.During(fields[4], name) : hero.During(name),
                "running" => hero.TimerLeft(name) > Duration.Zero,
                "weight" => (float)samples.Sum(sample => sample.Weight),
                "phase" => (float)samples.OrderByDescending(sample => sample.Weight).FirstOrDefault().Phase,
                "curve" => (float)hero.Curve(name),
                "travel" => (float)travelled.GetValueOrDefault(name),
                _ => throw new InvalidDataException($"unknown query '{fields[2]}'"),
            };
        }
    }
}
