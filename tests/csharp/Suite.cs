using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Godot;

public abstract class Suite
{
    public Node Root { get; set; }

    protected SignalAwaiter NextFrame() => Root.ToSignal(Root.GetTree(), SceneTree.SignalName.ProcessFrame);

    protected static FastGridMap OpenMap() => new() { Region = new Rect2I(0, 0, 8, 8) };

    protected static Godot.Collections.Array<Vector2I> Seeds(Vector2I cell) => new() { cell };

    protected static void Check(bool holds, [CallerArgumentExpression("holds")] string claim = "")
    {
        if (!holds)
            throw new Exception($"This is false: {claim}");
    }

    protected static void Equal<T>(T found, T expected, [CallerArgumentExpression("found")] string name = "") =>
        Check(EqualityComparer<T>.Default.Equals(found, expected), $"{name}, which is {found}, equals {expected}");

    protected static void Throws<T>(Func<object> action, string message) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            Check(error.Message.Contains(message), $"\"{error.Message}\" contains \"{message}\"");
            return;
        }
        throw new Exception($"There was no {typeof(T).Name}.");
    }

    // Runs GDScript, as the other half of a game would.
    protected static Variant RunScript(string body, Variant value)
    {
        using var script = new GDScript { SourceCode = $"static func run(value: Variant) -> Variant:\n\t{body}\n" };
        Equal(script.Reload(), Error.Ok);
        return script.Call("run", value);
    }

    protected static void CollectGarbage()
    {
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
