#nullable disable

namespace Godot;

using System;
using System.Collections.Generic;
using System.Linq;

/// <summary>
/// Passes values to the extension and back. A Variant that holds an object or an array keeps it
/// alive until the Variant's finalizer runs, so these methods dispose of each Variant that they get.
/// </summary>
internal static class FastGridVariants
{
    private const int MostReusedArguments = 4;

    /// <summary>An unused array of each length, so that a call creates no garbage.</summary>
    [ThreadStatic] private static Variant[][] _spareArguments;

    public static Variant Call(GodotObject target, StringName method) => Call(target, method, Array.Empty<Variant>());

    public static Variant Call(GodotObject target, StringName method, Variant a)
    {
        var arguments = TakeArguments(1);
        arguments[0] = a;
        return Call(target, method, arguments);
    }

    public static Variant Call(GodotObject target, StringName method, Variant a, Variant b)
    {
        var arguments = TakeArguments(2);
        (arguments[0], arguments[1]) = (a, b);
        return Call(target, method, arguments);
    }

    public static Variant Call(GodotObject target, StringName method, Variant a, Variant b, Variant c)
    {
        var arguments = TakeArguments(3);
        (arguments[0], arguments[1], arguments[2]) = (a, b, c);
        return Call(target, method, arguments);
    }

    public static Variant Call(GodotObject target, StringName method, Variant a, Variant b, Variant c, Variant d)
    {
        var arguments = TakeArguments(4);
        (arguments[0], arguments[1], arguments[2], arguments[3]) = (a, b, c, d);
        return Call(target, method, arguments);
    }

    public static Variant Call(GodotObject target, StringName method, params Variant[] arguments)
    {
        var result = target.Call(method, arguments);
        // Otherwise a garbage collection could free the object during its last call.
        GC.KeepAlive(target);
        for (int index = 0; index < arguments.Length; index++)
        {
            arguments[index].Dispose();
            arguments[index] = default;
        }
        if (arguments.Length <= MostReusedArguments && _spareArguments is { } spare)
            spare[arguments.Length] = arguments;
        return result;
    }

    /// <summary>Removes the array from the spares, because a signal may start another call.</summary>
    private static Variant[] TakeArguments(int count)
    {
        var spare = _spareArguments ??= new Variant[MostReusedArguments + 1][];
        var arguments = spare[count] ?? new Variant[count];
        spare[count] = null;
        return arguments;
    }

    public static T Read<[MustBeVariant] T>(Variant value)
    {
        var result = value.As<T>();
        value.Dispose();
        return result;
    }

    public static T[] ReadWrappers<T>(Variant value, Func<Variant, T> read)
    {
        using var array = Read<Collections.Array>(value);
        var wrappers = new T[array.Count];
        for (int index = 0; index < wrappers.Length; index++)
            wrappers[index] = read(array[index]);
        return wrappers;
    }

    /// <summary>Converts a collection to an Array of any type. Null gives an empty one.</summary>
    public static Variant ToArray<[MustBeVariant] T>(IEnumerable<T> items) => items switch
    {
        Collections.Array array => array,
        Collections.Array<T> array => Variant.CreateFrom(array),
        _ => Fill(new Collections.Array(), items),
    };

    /// <summary>Converts a collection of <c>int</c> or <c>long</c>. Null gives an empty array.</summary>
    public static int[] ToInt32Array<T>(IEnumerable<T> items) where T : struct, IConvertible =>
        items as int[] ?? items?.Select(item => item.ToInt32(null)).ToArray() ?? Array.Empty<int>();

    /// <summary>Copies a collection to an Array of this element type. Null gives an empty one.</summary>
    public static Variant ToTypedArray<[MustBeVariant] T>(string elementType, IEnumerable<T> items) =>
        // C# has no other way to type an array with a class of an extension.
        Fill(Read<Collections.Array>(GD.StrToVar($"Array[{elementType}]([])")), items);

    private static Variant Fill<[MustBeVariant] T>(Collections.Array array, IEnumerable<T> items)
    {
        using (array)
        {
            foreach (var item in items ?? Array.Empty<T>())
            {
                using var element = Variant.From(item);
                array.Add(element);
            }
            return array;
        }
    }
}
