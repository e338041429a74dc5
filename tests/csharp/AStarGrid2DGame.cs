using System;
using System.Collections.Generic;
using Godot;

// Code for the engine's class that uses each of its members. `cargo xtask check-csharp` compiles a
// second copy in which only the name of that class is replaced.
public static class AStarGrid2DGame
{
    public static List<string> Play(int seed, bool hasCosts, bool hasEstimates)
    {
        var (random, log) = (new Random(seed), new List<string>());
        using AStarGrid2D grid = hasEstimates ? new EstimatingAStarGrid2D(log)
            : hasCosts ? new CostingAStarGrid2D(log)
            : new AStarGrid2D();
        grid.Region = new Rect2I(-2, -2, 20, 20);
        grid.CellSize = new Vector2I(16, 8);
        grid.Offset = new Vector2(0.5f, 3);
        grid.CellShape = (AStarGrid2D.CellShapeEnum)random.Next((int)AStarGrid2D.CellShapeEnum.Max);
        grid.DiagonalMode = (AStarGrid2D.DiagonalModeEnum)random.Next((int)AStarGrid2D.DiagonalModeEnum.Max);
        grid.DefaultComputeHeuristic = AStarGrid2D.Heuristic.Octile;
        grid.DefaultEstimateHeuristic = (AStarGrid2D.Heuristic)random.Next((int)AStarGrid2D.Heuristic.Max);
        grid.JumpingEnabled = false;
        log.Add($"{grid.IsDirty()} {grid.Region} {grid.Offset} {grid.CellShape} {grid.DiagonalMode}");
        log.Add($"{grid.DefaultEstimateHeuristic} {grid.JumpingEnabled} {AStarGrid2D.PropertyName.CellSize}");
        grid.Update();

        Vector2I Cell() => new(random.Next(-2, 18), random.Next(-2, 18));
        grid.FillSolidRegion(new Rect2I(4, 4, 3, 3));
        grid.FillWeightScaleRegion(new Rect2I(8, 0, 4, 9), weightScale: 2.5f);
        for (int count = 0; count < 60; count++)
        {
            grid.SetPointSolid(Cell());
            grid.SetPointWeightScale(Cell(), 1 + random.Next(8) / 4f);
        }
        var (from, to) = (Cell(), Cell());
        grid.SetPointSolid(from, solid: false);
        float weight = grid.GetPointWeightScale(to);
        Vector2 position = grid.GetPointPosition(to);
        log.Add($"{weight} {position} {grid.IsPointSolid(to)} {grid.IsInBounds(18, 0)} {grid.IsInBoundsv(to)}");

        grid.SetPointSolid(to, false);
        Godot.Collections.Array<Vector2I> cells = grid.GetIdPath(from, to);
        Vector2[] points = grid.GetPointPath(fromId: from, toId: to, allowPartialPath: true);
        log.Add($"cells {string.Join(" ", cells)}");
        log.Add($"points {string.Join(" ", points)}");
#if GODOT4_4_OR_GREATER
        Godot.Collections.Array<Godot.Collections.Dictionary> data = grid.GetPointDataInRegion(new Rect2I(to, 1, 1));
        log.Add($"{data[0]["position"]} {data[0]["weight_scale"]}");
        grid.SetOffset(Vector2.One);
        log.Add($"{grid.GetOffset()} {grid.GetRegion()} {grid.IsJumpingEnabled()} {grid.IsDirty()}");
#endif
        grid.Clear();
        log.Add($"{grid.Region}");
        return log;
    }
}

public partial class CostingAStarGrid2D : AStarGrid2D
{
    protected readonly List<string> _log;

    public CostingAStarGrid2D(List<string> log) => _log = log;

    public override float _ComputeCost(Vector2I fromId, Vector2I toId)
    {
        _log.Add($"cost {fromId} {toId}");
        return IsPointSolid(toId + new Vector2I(0, toId.Y < 17 ? 1 : 0)) ? 1.25f : 3;
    }
}

public partial class EstimatingAStarGrid2D : CostingAStarGrid2D
{
    public EstimatingAStarGrid2D(List<string> log) : base(log) { }

    public override float _EstimateCost(Vector2I fromId, Vector2I endId)
    {
        _log.Add($"estimate {fromId} {endId}");
        return Math.Abs(fromId.X - endId.X);
    }
}
