#nullable disable

namespace Godot;

using System;
using System.Collections.Generic;
using System.Linq;

/// <summary>
/// Does the two things that C# cannot do with a class of an extension, through a few lines of
/// GDScript: overriding a virtual method, and calling a static method in every version of Godot.
/// </summary>
internal static class FastGridScripts
{
    /// <summary>A virtual method of a wrapper.</summary>
    /// <param name="Method">The C# method, which may be an override.</param>
    /// <param name="Variable">The variable of the script that holds <paramref name="Callable"/>.</param>
    /// <param name="Source">The GDScript that declares the variable, and overrides the method to call it.</param>
    /// <param name="Callable">Calls the C# method. It must not keep the wrapper alive.</param>
    public readonly record struct Virtual(Delegate Method, string Variable, string Source, Callable Callable);

    private static readonly Dictionary<string, GDScript> Scripts = new();

    /// <summary>Makes an object call the methods that a subclass of its wrapper class overrides.</summary>
    public static void Override(GodotObject native, Type wrapperClass, params Virtual[] methods)
    {
        var overrides = methods.Where(method => method.Method.Method.DeclaringType != wrapperClass).ToList();
        if (overrides.Count == 0)
            return;
        string functions = string.Concat(overrides.Select(method => method.Source));
        using (Variant script = Compile(wrapperClass.Name, $"extends {wrapperClass.Name}\n{functions}"))
            native.SetScript(script);
        foreach (var method in overrides)
        {
            using Variant callable = method.Callable;
            native.Set(method.Variable, callable);
        }
    }

    /// <summary>Returns the script with this source, which is compiled only once.</summary>
    public static GDScript Compile(string className, string source)
    {
        lock (Scripts)
        {
            if (Scripts.TryGetValue(source, out var script))
                return script;
            if (!ClassDB.ClassExists(className))
                throw NotLoaded(className);
            script = new GDScript { SourceCode = "@tool\n" + source };
            if (script.Reload() != Error.Ok)
                throw new InvalidOperationException(
                    $"The C# class {className} does not match the extension. Install all of addons/fast_grid from one release.");
            return Scripts[source] = script;
        }
    }

    public static Exception NotLoaded(string className) => new InvalidOperationException(
        $"Godot has no class {className}, so the FastGrid extension is not loaded. Check that addons/fast_grid/bin has a library for this platform.");
}
