// This folder must compile as C# 10, which is what a project for Godot 4.3 uses.
#nullable disable

namespace Godot;

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

/// <summary>
/// The base of FastGrid's C# classes. Each instance wraps one object of the extension, and each
/// object has at most one wrapper.
/// </summary>
/// <typeparam name="TNative">The engine class that the wrapped object inherits.</typeparam>
public abstract class FastGridObject<TNative> : IDisposable where TNative : GodotObject
{
    // An entry lives as long as its key, which Godot keeps alive while the engine uses the object.
    // So a subclass's fields survive while only the engine refers to the object, and nothing leaks.
    private static readonly ConditionalWeakTable<GodotObject, FastGridObject<TNative>> Wrappers = new();

    private List<(StringName Signal, Delegate Handler, Callable Adapter)> _adapters;

#if TOOLS
    // The table would stop the editor from unloading the old code of [Tool] scripts after a build.
    static FastGridObject()
    {
        var assembly = typeof(FastGridObject<>).Assembly;
        System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(assembly).Unloading += _ => Wrappers.Clear();
    }
#endif

    private protected FastGridObject(TNative native)
    {
        Native = native;
        Wrappers.Add(native, this);
    }

    /// <summary>
    /// The wrapped object. Use it for the members that the class inherits from the engine, such as
    /// <c>Native.QueueFree()</c> or <c>Native.Changed</c>.
    /// </summary>
    public TNative Native { get; }

    /// <summary>Lets you pass a wrapper to the engine, as in <c>AddChild(follower)</c>.</summary>
    public static implicit operator TNative(FastGridObject<TNative> wrapper) => wrapper?.Native;

    /// <summary>Lets you pass a wrapper to GDScript, or store it in a Godot collection.</summary>
    public static implicit operator Variant(FastGridObject<TNative> wrapper) => (GodotObject)wrapper?.Native;

    /// <summary>
    /// Gives up C#'s reference to the object now, instead of at a later garbage collection. As with
    /// the engine's classes, this does not free a node.
    /// </summary>
    public void Dispose()
    {
        Dispose(true);
        GC.SuppressFinalize(this);
    }

    /// <summary>Override this method to release the resources of a subclass.</summary>
    protected virtual void Dispose(bool disposing)
    {
        if (!disposing)
            return;
        Wrappers.Remove(Native);
        Native.Dispose();
    }

    /// <summary>Returns the class and the instance ID of the wrapped object.</summary>
    public override string ToString() => Native.ToString();

    private protected static TNative Instantiate(string className)
    {
        using StringName name = className;
        var native = FastGridVariants.Read<GodotObject>(ClassDB.Instantiate(name));
        return (TNative)native ?? throw FastGridScripts.NotLoaded(className);
    }

    /// <summary>Returns the wrapper of an object whose class is known to be right.</summary>
    private protected static T FindWrapper<T>(GodotObject native, Func<TNative, T> create)
        where T : FastGridObject<TNative>
    {
        if (native == null)
            return null;
        if (Wrappers.TryGetValue(native, out var wrapper))
            return (T)wrapper;
        lock (Wrappers)
            return Wrappers.TryGetValue(native, out wrapper) ? (T)wrapper : create((TNative)native);
    }

    private protected static GodotObject CheckClass(GodotObject native, string className)
    {
        if (native == null || native.IsClass(className))
            return native;
        throw new InvalidCastException(
            $"Cannot cast a {native.GetClass()} to {className}. Check the object with IsClass(\"{className}\") first.");
    }

    private protected static GodotObject CheckClass(Variant value, string className)
    {
        if (value.VariantType is Variant.Type.Object or Variant.Type.Nil)
            return CheckClass(value.AsGodotObject(), className);
        throw new InvalidCastException($"Cannot cast a Variant of type {value.VariantType} to {className}. It must hold an object.");
    }

    /// <summary>Connects a handler that Godot cannot call itself, because it takes wrappers.</summary>
    private protected void ConnectAdapter(StringName signal, Delegate handler, Callable adapter)
    {
        if (handler == null)
            return;
        lock (LazyAdapters())
        {
            // Godot disconnects the ordinary handlers of a freed object. These wait until now.
            foreach (var entry in _adapters.FindAll(entry => !IsAlive(entry.Handler)))
                DisconnectAdapter(entry.Signal, entry.Handler);
            _adapters.Add((signal, handler, adapter));
            Native.Connect(signal, adapter);
        }
    }

    private protected void DisconnectAdapter(StringName signal, Delegate handler)
    {
        lock (LazyAdapters())
        {
            int index = _adapters.FindLastIndex(entry => entry.Signal == signal && entry.Handler == handler);
            if (index < 0)
                return;
            Native.Disconnect(signal, _adapters[index].Adapter);
            _adapters.RemoveAt(index);
        }
    }

    private object LazyAdapters() => System.Threading.LazyInitializer.EnsureInitialized(ref _adapters, () => new());

    /// <summary>Returns false for a method of an engine object that has been freed.</summary>
    private protected static bool IsAlive(Delegate handler) =>
        handler.Target is not GodotObject target || GodotObject.IsInstanceValid(target);

    private protected void ConnectOnce(StringName signal, Callable callable) =>
        Native.Connect(signal, callable, (uint)GodotObject.ConnectFlags.OneShot);

    /// <summary>Returns a task for the signal that ends some work, or null if the work has ended.</summary>
    private protected static T UnlessDone<T>(Func<bool> isDone, Func<T> whenCompleted) where T : Task
    {
        if (isDone())
            return null;
        // Another thread may emit the signal just before it is connected.
        var task = whenCompleted();
        return isDone() ? null : task;
    }
}
