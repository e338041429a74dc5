using System;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Godot;

// Runs the samples of the guide, and then each method of a suite whose name begins with "Test".
public partial class Main : Node
{
    private const ulong TimeLimitMsec = 60_000;

    public override async void _Ready()
    {
        await ToSignal(GetTree(), SceneTree.SignalName.ProcessFrame);
        var guide = new Guide();
        AddChild(guide);
        bool passed = await Run("the guide", guide.Run);
        foreach (var suite in new Suite[] { new DropIn(), new Members(), new Values(), new Signals(), new Lifetimes() })
        {
            suite.Root = this;
            foreach (var test in suite.GetType().GetMethods().Where(method => method.Name.StartsWith("Test")))
                passed &= await Run($"{suite.GetType().Name}.{test.Name}", () => Start(test, suite));
        }
        if (passed)
            GD.Print("Every C# test passed.");
        GetTree().Quit(passed ? 0 : 1);
    }

    private static Task Start(MethodInfo test, Suite suite) =>
        test.Invoke(suite, BindingFlags.DoNotWrapExceptions, null, null, null) as Task;

    private async Task<bool> Run(string name, Func<Task> test)
    {
        try
        {
            var task = test() ?? Task.CompletedTask;
            for (ulong start = Time.GetTicksMsec(); !task.IsCompleted;)
            {
                if (Time.GetTicksMsec() - start > TimeLimitMsec)
                    throw new TimeoutException();
                await ToSignal(GetTree(), SceneTree.SignalName.ProcessFrame);
            }
            await task;
            GD.Print($"ok   {name}");
            return true;
        }
        catch (Exception error)
        {
            GD.Print($"FAIL {name}: {error}");
            return false;
        }
    }
}
