using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Godot;

public class Signals : Suite
{
    private static readonly Vector2I Goal = new(5, 2);

    public void TestAHandlerOfWrappersCanBeAddedAndRemoved()
    {
        var (search, goals) = (OpenMap().StartSearch(Vector2I.Zero, Goal), new List<Vector2I>());
        void Record(FastGridPath path) => goals.Add(path.GetGoal());
        search.Completed += Record;
        search.Finish();
        search.Completed -= Record;
        search.Restart(Vector2I.Zero, Vector2I.One);
        search.Finish();
        Equal(string.Join(" ", goals), Goal.ToString());
    }

    public async Task TestAPlainHandlerCanBeAddedAndRemoved()
    {
        var (map, count) = (OpenMap(), 0);
        void Count() => count++;
        map.BakeFinished += Count;
        map.BakeAsync();
        await map.WhenBakeFinished();
        await NextFrame();
        Check(map.IsBaked() && count == 1);
        map.BakeFinished -= Count;
        map.Native.EmitSignal(FastGridMap.SignalName.BakeFinished);
        Equal(count, 1);
    }

    public void TestAFreedNodeIsNotCalled()
    {
        var (map, listener) = (OpenMap(), new Listener());
        var search = map.StartSearch(Vector2I.Zero, Goal);
        search.Completed += listener.OnPath;
        map.BakeProgressed += listener.OnProgress;
        void Emit()
        {
            search.Restart(Vector2I.Zero, Goal);
            search.Finish();
            map.Native.EmitSignal(FastGridMap.SignalName.BakeProgressed, 0.5);
        }
        Emit();
        Equal(listener.Total, 5.5);
        listener.Free();
        Emit();
        Equal(listener.Total, 5.5);
    }

    public async Task TestASearchCanBeAwaitedBeforeAndAfterItEnds()
    {
        var search = OpenMap().RequestPath(Vector2I.Zero, Goal);
        Equal((await search).GetGoal(), Goal);
        await NextFrame();
        Equal((await search).GetGoal(), Goal);

        var slow = OpenMap().StartSearch(Vector2I.Zero, Goal);
        async Task<FastGridPath> Wait() => await slow;
        var task = Wait();
        CollectGarbage();
        await NextFrame();
        Check(!task.IsCompleted);
        slow.Finish();
        Equal((await task).GetGoal(), Goal);
    }

    public async Task TestAFieldCanBeAwaited()
    {
        var field = OpenMap().StartFlood(Seeds(Goal));
        field.FinishAsync();
        await field;
        Equal(field.GetCellCount(), 64);
    }

    public async Task TestAGarbageCollectionEndsNoWait()
    {
        var tasks = StartWaits();
        CollectGarbage();
        await Task.WhenAll(tasks);
    }

    // The caller keeps only the tasks, and none of the objects that they wait for.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Task[] StartWaits()
    {
        static FastGridMap Large() => new() { Region = new Rect2I(0, 0, 512, 512) };
        var (map, field) = (Large(), Large().StartFlood(Seeds(Goal)));
        map.BakeAsync();
        field.FinishAsync();
        return new[] { map.WhenBakeFinished(), field.WhenCompleted(), Large().RequestPath(Vector2I.Zero, Goal).WhenCompleted() };
    }

    public void TestACrowdReportsItsArrivals()
    {
        var (crowd, arrived) = (FastGridCrowd.FromMap(OpenMap()), new List<int>());
        long id = crowd.AddUnit(Vector2.One, 0.4, 3);
        crowd.UnitsArrived += arrived.AddRange;
        crowd.SetTarget(id, new Vector2(5, 2));
        for (int tick = 0; tick < 200; tick++)
            crowd.Advance(1.0 / 60);
        Equal(string.Join(" ", arrived), id.ToString());
    }

    public async Task TestAFollowerWalksInTheScene()
    {
        var (unit, map) = (new Node2D(), OpenMap());
        var follower = new FastGridFollower { Map = map, Speed = 100 };
        unit.AddChild(follower);
        Root.AddChild(unit);
        Equal((FastGridFollower)unit.GetChild(0), follower);
        var positions = new List<Vector2>();
        follower.WaypointReached += details => positions.Add((Vector2)details["position"]);
        follower.TargetPosition = map.GetCellCenter(Goal);
        await Root.ToSignal(follower, FastGridFollower.SignalName.NavigationFinished);
        Equal((unit.Position, positions[^1]), (follower.TargetPosition, follower.TargetPosition));
        await NextFrame();
        unit.Free();
        Check(!GodotObject.IsInstanceValid(follower));
        Throws<ObjectDisposedException>(() => follower.Speed, "Godot.Node");
    }
}

public partial class Listener : Node
{
    public double Total { get; private set; }

    internal void OnPath(FastGridPath path) => Total += path.GetGoal().X;

    internal void OnProgress(double fraction) => Total += fraction;
}
