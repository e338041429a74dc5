using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Godot;

public class Lifetimes : Suite
{
    private class Tolls : FastAStarGrid2D
    {
        public int Calls;

        public Tolls()
        {
            Region = new Rect2I(0, 0, 3, 1);
            Update();
        }

        public override float _ComputeCost(Vector2I fromId, Vector2I toId) => ++Calls;
    }

    // Unlike IsInstanceIdValid(), this gives C# no new reference to the object.
    private static bool Exists(ulong id) => (bool)RunScript("var id: int = value\n\treturn is_instance_id_valid(id)", id);

    public void TestDisposingFreesAnArgumentAndAResultAtOnce()
    {
        var (map, agent) = (OpenMap(), new FastGridAgent());
        var path = map.FindPath(Vector2I.Zero, Vector2I.One, agent);
        ulong[] ids = { agent.Native.GetInstanceId(), path.Native.GetInstanceId() };
        Check(ids.All(Exists));
        agent.Dispose();
        path.Dispose();
        Check(!ids.Any(Exists));
    }

    public void TestTheGarbageCollectorFreesForgottenObjects()
    {
        var ids = Forget();
        CollectGarbage();
        Equal(ids.Count(Exists), 0);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static List<ulong> Forget()
    {
        var (map, grid) = (OpenMap(), new Tolls());
        var search = map.StartSearch(Vector2I.Zero, Vector2I.One);
        search.Completed += path => Check(path.IsFound());
        var (wait, path) = (search.WhenCompleted(), search.Finish());
        Check(wait.IsCompleted);
        Equal(wait.Result.Cost, path.Cost);
        Equal(grid.GetIdPath(Vector2I.Zero, Vector2I.Right).Count, 2);
        return new GodotObject[] { map, grid, search, path }.Select(it => it.GetInstanceId()).ToList();
    }

    public void TestAnOverrideWorksWhileOnlyTheEngineHasTheGrid()
    {
        using var holder = new Godot.Collections.Array();
        Fill(holder);
        CollectGarbage();
        RunScript("var grid: FastAStarGrid2D = value[0]\n\treturn grid.get_id_path(Vector2i(), Vector2i(2, 0))", holder);
        Equal(((Tolls)(FastAStarGrid2D)holder[0]).Calls, 2);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Fill(Godot.Collections.Array holder) => holder.Add(new Tolls());
}
