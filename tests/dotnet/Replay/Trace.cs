// Writes reports, values and poses in the words of `stance run`.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Stance;

namespace Replay
{
    internal sealed class Trace
    {
        private static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        private readonly Dictionary<string, string> spellings = new();
        private readonly StringBuilder text = new();

        public void Spell(string name, string spelling) => spellings[name] = spelling;

        public void Add(Duration time, string words) => text.Append($"{Milliseconds(time).ToString("F3", Plain)} {words}\n");

        public void Add(Report report)
        {
            string kind = report.Kind.ToString().ToLowerInvariant(), layer = Spelt(report.Layer.Name), name = Spelt(report.Name);
            string? words = report.Kind switch
            {
                ReportKind.Enter or ReportKind.Exit => $"{kind} {PathOf(report.Item!)}",
                ReportKind.Emit => string.Join(" ", report.Arguments.ToArray().Select(Words).Prepend(name).Prepend(kind)),
                ReportKind.Done => kind,
                ReportKind.Stop => $"{kind} {layer}",
                ReportKind.Play or ReportKind.Finish or ReportKind.Marker or ReportKind.Open or ReportKind.Close => $"{kind} {layer} {name}",
                _ => null,
            };
            if (words != null)
            {
                Add(report.Time, words);
            }
        }

        public void AddStates(Instance hero) => Add(hero.Clock, string.Join(
            " ", hero.GetActiveStates().Where(state => state.Is(Traits.Leaf) && state.Parent != null).Select(PathOf).Prepend("states")));

        public void AddPose(Instance hero)
        {
            foreach (Sample sample in hero.Pose.ToArray())
            {
                string weight = (Math.Floor((sample.Weight + 1e-9) * 1000 + 0.5) / 1000).ToString("F3", Plain);
                string place = $"at {Milliseconds(sample.Time).ToString("F3", Plain)} frame {sample.Frame}";
                Add(hero.Clock, $"pose {Spelt(sample.Layer.Name)} {Spelt(sample.Clip.Name)} {place} weight {weight}");
            }
        }

        public string Words(Value value) => value.Type switch
        {
            DataType.Float => LikePercentG(value.AsFloat),
            DataType.Duration => Milliseconds(value.AsDuration).ToString("0.###", Plain) + "ms",
            DataType.Enum => Spelt(value.AsMember.Name),
            _ => value.ToString(),
        };

        public override string ToString() => text.ToString();

        private static decimal Milliseconds(Duration time) =>
            Math.Floor((decimal)time.Flicks * 1000 / Duration.FlicksPerMillisecond + 0.5m) / 1000;

        // In C an exact half rounds to even, and .NET rounds it away from zero.
        private static string LikePercentG(double number)
        {
            bool isHalfAfterEven = Regex.IsMatch(number.ToString("E16", Plain), @"\.\d{4}[02468]50*E");
            return number == 0 ? "0" : (isHalfAfterEven ? number * (1 - 1e-9) : number).ToString("g6", Plain);
        }

        private string Spelt(string name) => spellings.GetValueOrDefault(name, name);

        private string PathOf(Item state) => (state.Parent?.Parent == null ? "" : PathOf(state.Parent) + ".") + Spelt(state.Name);
    }
}
