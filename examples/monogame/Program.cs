// A knight in a field of pots. The arrow keys run, Space strikes, and Escape quits.
using System.Runtime.CompilerServices;
using Charts;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;
using Microsoft.Xna.Framework.Input;
using Stance;

using var game = new KnightGame();
game.Run();

internal sealed class KnightGame : Game
{
    private const int Width = 240, Height = 160, Zoom = 3, Reach = 14;
    private static readonly Color Grass = new(86, 138, 84);

    private readonly Group knights = Knight.CreateGroup();
    private readonly Knight knight;
    private readonly HotReload? hotReload;
    private readonly DebugLink? debugger;
    private readonly List<Vector2> pots = [new(140, 82), new(60, 45), new(190, 130), new(45, 125), new(200, 40)];
    private readonly Queue<Vector2> footprints = new();
    private Vector2 position = new(Width / 2, Height / 2);
    private KeyboardState lastKeys;
    private SpriteBatch batch = null!;
    private Texture2D sheet = null!;

    public KnightGame()
    {
        _ = new GraphicsDeviceManager(this) { PreferredBackBufferWidth = Width * Zoom, PreferredBackBufferHeight = Height * Zoom };
        knight = new Knight(knights.Spawn());
        knight.OnStep += LeaveFootprint;
        knight.OnBladeOpened += () => pots.RemoveAll(pot => Vector2.Distance(pot, position + Reach * Ahead) < Reach);
        if (File.Exists(ChartPath()))
        {
            hotReload = new HotReload(ChartPath(), knights);
            debugger = new DebugLink("Knight"); // for `stance debug knight.chart`
            debugger.Add(knights);
        }
    }

    private Vector2 Ahead => new(MathF.Cos(knight.Heading * MathF.PI / 4), MathF.Sin(knight.Heading * MathF.PI / 4));

    protected override void LoadContent()
    {
        batch = new SpriteBatch(GraphicsDevice);
        sheet = SpriteSheet.Paint(GraphicsDevice);
    }

    protected override void Update(GameTime gameTime)
    {
        hotReload?.Update();
        debugger?.Update();

        KeyboardState keys = Keyboard.GetState();
        knight.X = (keys.IsKeyDown(Keys.Right) ? 1 : 0) - (keys.IsKeyDown(Keys.Left) ? 1 : 0);
        knight.Y = (keys.IsKeyDown(Keys.Down) ? 1 : 0) - (keys.IsKeyDown(Keys.Up) ? 1 : 0);
        if (keys.IsKeyDown(Keys.Space) && lastKeys.IsKeyUp(Keys.Space))
        {
            knight.Attack();
        }
        if (keys.IsKeyDown(Keys.Escape))
        {
            Exit();
        }
        lastKeys = keys;

        knights.Tick(gameTime.ElapsedGameTime);

        position += Ahead * knight.Pace * (float)gameTime.ElapsedGameTime.TotalSeconds;
        position = Vector2.Clamp(position, new Vector2(8, 26), new Vector2(Width - 8, Height - 4));
    }

    protected override void Draw(GameTime gameTime)
    {
        GraphicsDevice.Clear(Grass);
        batch.Begin(SpriteSortMode.FrontToBack, samplerState: SamplerState.PointClamp, transformMatrix: Matrix.CreateScale(Zoom, Zoom, 1));
        foreach (Vector2 footprint in footprints)
        {
            DrawCell(SpriteSheet.Footprint, footprint, depth: 0);
        }
        foreach (Vector2 pot in pots)
        {
            DrawCell(SpriteSheet.Pot, pot, pot.Y / Height);
        }
        // The chart has one layer and no fades, so the pose is one clip.
        foreach (Sample sample in knight.Pose)
        {
            DrawCell(SpriteSheet.Cell(sample.Clip, sample.Frame), position, position.Y / Height);
            Window.Title = $"Knight: {sample.Clip}, {pots.Count} pots";
        }
        batch.End();
    }

    protected override void Dispose(bool disposing)
    {
        debugger?.Dispose();
        knights.Dispose();
        base.Dispose(disposing);
    }

    // The chart beside this source file, which is there only on the developer's machine.
    private static string ChartPath([CallerFilePath] string source = "") => Path.Join(Path.GetDirectoryName(source), "knight.chart");

    private void DrawCell(Rectangle cell, Vector2 place, float depth) =>
        batch.Draw(sheet, Vector2.Round(place), cell, Color.White, 0, SpriteSheet.Ground, 1, SpriteEffects.None, depth);

    private void LeaveFootprint()
    {
        footprints.Enqueue(position);
        if (footprints.Count > 12)
        {
            footprints.Dequeue();
        }
    }
}
