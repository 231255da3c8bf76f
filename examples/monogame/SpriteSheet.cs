// Paints the sprite sheet, in place of an artist's file: a figure of small balls, seen from eight sides.
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;
using Stance;

internal static class SpriteSheet
{
    public static readonly Vector2 Ground = new(Size / 2, 32); // where a cell's figure stands

    private const int Size = 48, Frames = 8, Directions = 8;
    private static readonly string[] Motions = ["idle", "run", "swing"];
    private static readonly Color Steel = new(196, 204, 218), Cloth = new(48, 84, 196), Leather = new(92, 62, 44);
    private static readonly Color Plume = new(226, 48, 54), Ink = new(28, 28, 40), Clay = new(204, 122, 70);

    // A row for each clip, and a column for each frame.
    private static readonly Dictionary<Id, int> Rows = Enumerable.Range(0, Motions.Length * Directions)
        .ToDictionary(row => Id.Of($"{Motions[row / Directions]}{row % Directions}"));

    public static Rectangle Pot => new(0, Rows.Count * Size, Size, Size);

    public static Rectangle Footprint => new(Size, Rows.Count * Size, Size, Size);

    // An edit of the chart may bring a clip or a frame that the sheet lacks.
    public static Rectangle Cell(Id clip, int frame) => new(frame % Frames * Size, Rows.GetValueOrDefault(clip) * Size, Size, Size);

    public static Texture2D Paint(GraphicsDevice device)
    {
        var sheet = new Texture2D(device, Frames * Size, (Rows.Count + 1) * Size);
        foreach ((Id clip, int row) in Rows)
        {
            for (int frame = 0; frame < Frames; frame++)
            {
                var figure = Figure(Motions[row / Directions], (float)frame / Frames);
                PaintCell(sheet, Cell(clip, frame), figure, row % Directions * MathF.Tau / Directions, shadow: 6);
            }
        }
        PaintCell(sheet, Pot, [new(new(0, 0, 4), 5, Clay), new(new(0, 0, 8), 3.6f, Clay), new(new(0, 0.5f, 9.8f), 2.1f, Leather)], 0, shadow: 6);
        PaintCell(sheet, Footprint, [], 0, shadow: 2);
        return sheet;
    }

    // X is ahead of the figure, Y to its right, and Z up.
    private static List<Ball> Figure(string motion, float phase)
    {
        float wave = MathF.Sin(phase * MathF.Tau), stride = motion == "run" ? wave : 0;
        var chest = new Vector3(motion == "run" ? 1 : 0, 0, 10 + (motion == "run" ? MathF.Abs(wave) : wave / 2));
        Vector3 head = chest + new Vector3(0.5f, 0, 7);
        List<Ball> balls =
        [
            new(chest, 4.2f, Cloth),
            new(head, 4, Steel),
            new(head + new Vector3(3.2f, -1.4f, 1), 1.1f, Ink),
            new(head + new Vector3(3.2f, 1.4f, 1), 1.1f, Ink),
            new(chest + new Vector3(1.5f + 2 * stride, -5, -1), 2.8f, Leather), // the shield
        ];
        balls.AddRange(Rod(head + new Vector3(0, 0, 5), head + new Vector3(-5, 0, 3), 1.7f, Plume));
        foreach (int side in new[] { -1, 1 })
        {
            float lift = motion == "run" ? 3 * MathF.Max(0, side * MathF.Cos(phase * MathF.Tau)) : 0;
            balls.AddRange(Rod(chest + new Vector3(0, 2 * side, -3), new Vector3(4.5f * side * stride, 2.2f * side, 1 + lift), 1.6f, Leather));
        }
        float sweep = MathHelper.SmoothStep(2.2f, -1.2f, Math.Clamp(1.6f * phase - 0.2f, 0, 1));
        Vector3 blade = motion == "swing" ? new(MathF.Cos(sweep), MathF.Sin(sweep), 0.1f) : new(0.55f, 0.2f, 0.8f);
        Vector3 hand = chest + (motion == "swing" ? 6 * blade : new Vector3(1.5f - 2 * stride, 5, -1));
        balls.AddRange(Rod(hand, hand + 11 * blade, 1, Color.White));
        balls.Add(new(hand, 1.7f, Steel));
        return balls;
    }

    private static IEnumerable<Ball> Rod(Vector3 from, Vector3 to, float radius, Color color) =>
        Enumerable.Range(0, 13).Select(step => new Ball(Vector3.Lerp(from, to, step / 12f), radius, color));

    // Each pixel takes the nearest ball, lit from the upper left, or else an outline or the shadow.
    private static void PaintCell(Texture2D sheet, Rectangle cell, List<Ball> balls, float turn, float shadow)
    {
        const float Tilt = 1.05f;
        Matrix view = Matrix.CreateRotationZ(turn) * Matrix.CreateRotationX(Tilt) * Matrix.CreateTranslation(Ground.X, Ground.Y, 0);
        var pixels = new Color[Size * Size];
        var depths = Enumerable.Repeat(float.MinValue, Size * Size).ToArray();
        foreach (Ball ball in balls)
        {
            Vector3 center = Vector3.Transform(ball.Center, view);
            for (int y = (int)(center.Y - ball.Radius); y <= center.Y + ball.Radius; y++)
            {
                for (int x = (int)(center.X - ball.Radius); x <= center.X + ball.Radius; x++)
                {
                    Vector2 offset = new Vector2(x + 0.5f - center.X, y + 0.5f - center.Y) / ball.Radius;
                    float depth = center.Z + ball.Radius * MathF.Sqrt(1 - offset.LengthSquared());
                    if (x is >= 0 and < Size && y is >= 0 and < Size && depth > depths[y * Size + x])
                    {
                        depths[y * Size + x] = depth;
                        pixels[y * Size + x] = Color.Lerp(ball.Color, Ink, offset.X + offset.Y > 0.5f ? 0.3f : 0);
                    }
                }
            }
        }
        bool IsFigure(int at) => at >= 0 && at < depths.Length && depths[at] > float.MinValue;
        foreach (int at in Enumerable.Range(0, pixels.Length).Where(at => !IsFigure(at)))
        {
            var fromGround = new Vector2(at % Size + 0.5f - Ground.X, 2 * (at / Size + 0.5f - Ground.Y));
            bool isOutline = IsFigure(at - 1) || IsFigure(at + 1) || IsFigure(at - Size) || IsFigure(at + Size);
            pixels[at] = isOutline ? Ink : fromGround.Length() < shadow ? Color.Black * 0.25f : Color.Transparent;
        }
        sheet.SetData(0, cell, pixels, 0, pixels.Length);
    }

    private readonly record struct Ball(Vector3 Center, float Radius, Color Color);
}
