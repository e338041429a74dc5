using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Godot;

// Each kind of value, on its way to the extension and back.
public class Values : Suite
{
    public void TestDefaultsEnumsAndWideNumbers()
    {
        var map = FastGridMap.FromText("...\n.#.\n...");
        map.DiagonalMode = FastGridMap.DiagonalModeEnum.Never;
        var path = map.FindPath(Vector2I.Zero, new Vector2I(2, 2));
        Equal((path.Status, path.Cost, path.GetCellCount()), (FastGridPath.StatusEnum.Found, 4.0, 5L));
        Equal(map.Flood(Seeds(Vector2I.Zero)).GetCellCount(), 8);
        Equal(map.Flood(Seeds(Vector2I.Zero), maxCost: 1).GetCellCount(), 3);
        Equal(new FastGridAgent().BlockingLayers, uint.MaxValue);
        map.TileShape = TileSet.TileShapeEnum.Hexagon;
        Equal((long)map.Native.Get("tile_shape"), (long)TileSet.TileShapeEnum.Hexagon);
    }

    public void TestAnyCollectionIsAnArray()
    {
        var (map, far, near) = (OpenMap(), new Vector2I(7, 7), new Vector2I(2, 1));
        var typed = new Godot.Collections.Array<Vector2I> { far, near };
        var untyped = new Godot.Collections.Array { far, near };
        Equal(map.FindPathToNearest(Vector2I.Zero, new[] { far, near }).GetGoal(), near);
        Equal(map.FindPathToNearest(Vector2I.Zero, new List<Vector2I> { far, near }).GetGoal(), near);
        Equal(map.FindPathToNearest(Vector2I.Zero, typed).GetGoal(), near);
        Equal(map.FindPathToNearest(Vector2I.Zero, untyped).GetGoal(), near);
        Equal((typed.Count, untyped.Count), (2, 2));
        FastGridPath[] paths = map.FindPaths(typed, typed.ToArray().AsEnumerable().Reverse());
        Equal((paths[0].GetGoal(), paths[1].GetGoal()), (near, far));
    }

    public void TestPackedAndNestedArrays()
    {
        var map = new FastGridMap { Region = new Rect2I(0, 0, 3, 1) };
        map.SetSolids(new byte[] { 0, 0, 1 });
        map.SetWeights(new[] { 1, 2.5f, 1 });
        Check(map.IsSolid(new Vector2I(2, 0)) && map.GetWeights()[1] == 2.5f);
        Equal(map.Flood(Seeds(Vector2I.Zero)).GetOutline().Single().Max(point => point.X), 2);
        Check(new FastGridMap { Data = map.Data }.GetSolids().SequenceEqual(new byte[] { 0, 0, 1 }));
    }

    public void TestIdsOfEitherWidthAreAnArray()
    {
        var crowd = FastGridCrowd.FromMap(OpenMap());
        long id = crowd.AddUnit(Vector2.One, 0.4, 3);
        crowd.SetTargets(new[] { id }, new Vector2(2, 2));
        Equal(crowd.GetTarget(id), new Vector2(2, 2));
        crowd.SetTargets(new List<int> { (int)id }, new Vector2(3, 3));
        Equal(crowd.GetTarget(id), new Vector2(3, 3));
        crowd.SetTargets(crowd.GetUnitIds(), new Vector2(4, 4));
        Equal(crowd.GetTarget(id), new Vector2(4, 4));
        Throws<OverflowException>(() => FastGridVariants.ToInt32Array(new[] { id + (1L << 32) }), "Int32");
    }

    public void TestTypedArraysOfObjects()
    {
        FastGridMap[] floors = { OpenMap(), OpenMap() };
        Check(new FastGridWorld { Floors = floors }.Floors.SequenceEqual(floors));
        var (sync, layer) = (new FastGridTileSync(), new TileMapLayer());
        sync.TileMapLayers = new() { layer };
        Equal(sync.TileMapLayers.Single(), layer);
        sync.Native.Free();
        layer.Free();
    }

    public void TestAVariantArgumentStaysUsable()
    {
        var events = FastGridEvents.FromMap(OpenMap());
        events.AddEvent(new Vector2I(1, 0), 1);
        long far = events.AddEvent(new Vector2I(0, 3), 1);
        Variant valuer = Callable.From((long id, int[] _) => id == far ? 5.0 : 0.0);
        for (int round = 0; round < 2; round++)
            Equal(events.PlanRoute(Vector2I.Zero, 3, valuer: valuer).Single(), far);
        Equal((Vector2I)events.GetCell(far), new Vector2I(0, 3));
    }

    public void TestCasts()
    {
        var map = OpenMap();
        Equal((FastGridMap)RunScript("return value", map), map);
        Equal((FastGridMap)map.Native, map);
        var copy = (FastGridMap)map.Native.Duplicate();
        Check(copy != map && copy.Region == map.Region);
        Check((FastGridMap)(GodotObject)null == null && (FastGridMap)default(Variant) == null);
        Throws<InvalidCastException>(() => (FastGridWorld)(GodotObject)map.Native, "a FastGridMap to FastGridWorld");
        Throws<InvalidCastException>(() => (FastGridMap)Variant.From(3), "of type Int to FastGridMap");
    }

    public void TestThreadsShareAMap()
    {
        var map = OpenMap();
        map.DiagonalMode = FastGridMap.DiagonalModeEnum.Never;
        Parallel.For(0, 4000, trip =>
        {
            var goal = new Vector2I(trip % 8, trip / 8 % 8);
            using var path = map.FindPath(Vector2I.Zero, goal);
            Equal(path.Cost, goal.X + goal.Y);
        });
    }
}
