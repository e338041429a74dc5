//! Each signal becomes an event, and a method that returns a task to await.

use anyhow::{Result, ensure};

use super::types::Type;
use super::{Writer, list, names};
use crate::reference::api::{Kind, Member};

/// The most arguments that `Callable.From` takes.
const MOST_ARGUMENTS: usize = 9;

impl Writer<'_> {
    pub fn signal(&self, signal: &Member) -> Result<String> {
        let types = signal.parameters.iter().map(|parameter| self.type_of(&parameter.type_name));
        let types: Vec<_> = types.collect::<Result<_>>()?;
        ensure!(types.len() <= MOST_ARGUMENTS, "it has more than {MOST_ARGUMENTS} arguments");
        let name = names::pascal(&signal.variable.name);
        let id = format!("SignalName.{name}");
        let lambda = format!("({})", list(0..types.len(), |index| format!("Variant a{index}")));
        let values =
            list(types.iter().enumerate(), |(index, kind)| kind.read(&format!("a{index}")));

        // Godot calls a handler directly if it can, and then disconnects it when its owner is freed.
        let (add, remove) = match types.iter().any(Type::has_wrappers) {
            false => (
                format!("Native.Connect({id}, Callable.From(value))"),
                format!("Native.Disconnect({id}, Callable.From(value))"),
            ),
            true => (
                format!(
                    "ConnectAdapter({id}, value, Callable.From({lambda} => \
                     {{ if (IsAlive(value)) value({values}); }}))"
                ),
                format!("DisconnectAdapter({id}, value)"),
            ),
        };
        let handler = generic(list(&types, |kind| kind.name.clone()));
        let (result, values) = match types.len() {
            0 | 1 => (handler.clone(), values),
            _ => {
                let fields = list(types.iter().zip(&signal.parameters), |(kind, parameter)| {
                    format!("{} {}", kind.name, names::pascal(&parameter.name))
                });
                (format!("<({fields})>"), format!("({values})"))
            }
        };
        // The wait refers to the wrapper, or a garbage collection could free the object and its signal.
        Ok(format!(
            "{}public event Action{handler} {name}
{{
    add => {add};
    remove => {remove};
}}

/// <summary>Returns a task that ends when <see cref=\"{name}\"/> is next emitted.</summary>
public Task{result} When{name}()
{{
    var source = new TaskCompletionSource{result}();
    ConnectOnce({id}, Callable.From({lambda} => {{ GC.KeepAlive(this); source.TrySetResult({values}); }}));
    return source.Task;
}}",
            self.member_comment(signal)
        ))
    }

    /// Lets C# await an object that has `is_done()` and `completed`, even after it is done. The
    /// argument of the signal, if there is one, then comes from its getter.
    pub fn awaiter(&self) -> Option<String> {
        let find = |kind, name: &str| {
            self.scope.class.members_of(kind).find(|member| member.variable.name == name)
        };
        find(Kind::Method, "is_done")?;
        let (result, done) = match &find(Kind::Signal, "completed")?.parameters[..] {
            [] => (String::new(), "Task.CompletedTask".into()),
            [parameter] => {
                let getter = &find(Kind::Method, &format!("get_{}", parameter.name))?.variable;
                let result = generic(self.type_of(&parameter.type_name).ok()?.name);
                (result, format!("Task.FromResult({}())", names::pascal(&getter.name)))
            }
            _ => return None,
        };
        Some(format!(
            "/// <summary>Lets you await this object. The wait ends with <see cref=\"Completed\"/>, or \
             at once if <see cref=\"IsDone\"/> is true.</summary>\n\
             public TaskAwaiter{result} GetAwaiter() => \
             (UnlessDone(IsDone, WhenCompleted) ?? {done}).GetAwaiter();"
        ))
    }
}

fn generic(arguments: String) -> String {
    if arguments.is_empty() { arguments } else { format!("<{arguments}>") }
}
