using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Godot;

// Finds every class and member by reflection, and compares it with what the extension reports.
public class Members : Suite
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    // The extension's internal classes have no public methods.
    private static IEnumerable<Type> Wrappers() => ClassDB.GetClassList()
        .Where(name => name.StartsWith("FastGrid") || name == "FastAStarGrid2D")
        .Where(name => Names(ClassDB.ClassGetMethodList(name, true)).Any())
        .Select(name => Type.GetType($"Godot.{name}", throwOnError: true));

    private static IEnumerable<string> Names(IEnumerable<Godot.Collections.Dictionary> members) =>
        members.Select(member => (string)member["name"]).Where(name => !name.StartsWith("_"));

    private static GodotObject Native(object wrapper) =>
        (GodotObject)wrapper.GetType().GetProperty("Native").GetValue(wrapper);

    public void TestEveryMethodSignalAndEnumExists()
    {
        Check(Wrappers().Count() >= 22);
        foreach (var type in Wrappers())
        {
            var members = type.GetMembers(Declared).Select(member => member.Name.ToLowerInvariant()).ToHashSet();
            var methods = Names(ClassDB.ClassGetMethodList(type.Name, true));
            foreach (string name in methods.Concat(Names(ClassDB.ClassGetSignalList(type.Name, true))))
                Check(members.Contains(name.Replace("_", "")), $"{type.Name} has {name}");
            foreach (string name in ClassDB.ClassGetEnumList(type.Name, true))
            {
                var constants = ClassDB.ClassGetEnumConstants(type.Name, name, true);
                var enumType = type.GetNestedType(name) ?? type.GetNestedType(name + "Enum");
                Equal(Enum.GetNames(enumType).Length, constants.Length);
                foreach (string constant in constants)
                {
                    string ours = Enum.GetName(enumType, ClassDB.ClassGetIntegerConstant(type.Name, constant));
                    Check(constant.Replace("_", "").EndsWith(ours.ToUpperInvariant()), $"{ours} is {constant}");
                }
            }
            Equal(type.GetConstructors().Length == 1, ClassDB.CanInstantiate(type.Name), $"{type.Name} has new()");
        }
    }

    public void TestEveryNumberAndFlagReachesItsOwnProperty()
    {
        int count = 0;
        foreach (var type in Wrappers().Where(type => ClassDB.CanInstantiate(type.Name)))
        {
            foreach (var property in type.GetProperties(Declared).Where(it => it.CanWrite && it.PropertyType.IsPrimitive))
            {
                object wrapper = Activator.CreateInstance(type);
                bool isFraction = property.Name.EndsWith("Priority") || property.Name.EndsWith("Coverage");
                object value = property.GetValue(wrapper) is bool flag ? !flag
                    : Convert.ChangeType(isFraction ? 0.25 : 2, property.PropertyType);
                var name = (StringName)type.GetNestedType("PropertyName").GetField(property.Name).GetValue(null);
                property.SetValue(wrapper, value);
                Equal(Native(wrapper).Get(name).Obj, value, $"{type.Name}.{name}");
                Equal(property.GetValue(wrapper), value, $"{type.Name}.{property.Name}");
                (Native(wrapper) as Node)?.Free();
                count++;
            }
        }
        Check(count > 30);
    }

    // A class without new() is reached through the result of another method.
    public void TestEveryMemberCanBeCalled()
    {
        var makers = Wrappers().Where(type => ClassDB.CanInstantiate(type.Name))
            .ToDictionary(type => type, type => (Func<object>)(() => Activator.CreateInstance(type)));
        makers[typeof(FastGridMap)] = OpenMap;
        makers[typeof(FastGridWorld)] = () => new FastGridWorld { Floors = new[] { OpenMap() } };
        makers[typeof(FastGridRoute)] = () => FastGridEvents.FromMap(OpenMap()).StartRoute(Vector2I.Zero, 9);
        var nodes = new List<Node>();
        object Make(Type type)
        {
            object wrapper = makers[type]();
            if (Native(wrapper) is Node node)
                nodes.Add(node);
            return wrapper;
        }
        object Argument(Type type) =>
            makers.ContainsKey(type) ? Make(type)
            : type == typeof(string) ? ""
            : type == typeof(Variant) ? Variant.From(new Godot.Collections.Array())
            : type.IsArray ? Array.CreateInstance(type.GetElementType(), 0)
            : type.IsValueType || type == typeof(Godot.Collections.Dictionary) ? Activator.CreateInstance(type)
            : null;

        var waiting = Wrappers().SelectMany(type => type.GetMethods(Declared))
            .Where(method => !method.IsSpecialName || method.Name.StartsWith("get_") || method.Name.StartsWith("set_")).ToList();
        // Many of these arguments are refused, which is not what this test is about.
        Engine.PrintErrorMessages = false;
        try
        {
            while (waiting.Find(method => method.IsStatic || makers.ContainsKey(method.DeclaringType)) is { } next)
            {
                waiting.Remove(next);
                var types = next.GetGenericArguments()
                    .Select(type => type.GetGenericParameterConstraints().Any() ? typeof(long) : typeof(Vector2I)).ToArray();
                var method = next.IsGenericMethod ? next.MakeGenericMethod(types) : next;
                object Invoke() => method.Invoke(
                    method.IsStatic ? null : Make(method.DeclaringType),
                    method.GetParameters().Select(it => it.IsOptional ? Type.Missing : Argument(it.ParameterType)).ToArray());
                if (Invoke() != null && method.ReturnType.GetProperty("Native") != null)
                    makers.TryAdd(method.ReturnType, Invoke);
            }
        }
        finally
        {
            nodes.ForEach(node => node.Free());
            Engine.PrintErrorMessages = true;
        }
        Equal(string.Join(" ", waiting.Select(method => method.DeclaringType.Name).Distinct()), "");
    }
}
