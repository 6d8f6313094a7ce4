//! What `help` says of a command, laid out as HotSpot does.

use super::Command;
use super::arguments::{Form, Parameter};

pub(super) fn list(commands: &[Command], with_descriptions: bool) -> String {
    if with_descriptions {
        return commands.iter().map(|command| format!("{}\n\t{}\n\n", command.name, command.description)).collect();
    }
    let names: String = commands.iter().map(|command| format!("{}\n", command.name)).collect();
    format!(
        "The following commands are available:\n{names}\n\
         For more information about a specific command use 'help <command>'.\n"
    )
}

pub(super) fn describe(command: &Command) -> String {
    let Command { name, description, impact, parameters, .. } = command;
    let (options, positional): (Vec<_>, Vec<_>) = parameters.iter().partition(|parameter| parameter.is_option());
    let mut text = format!("{name}\n{description}\n\nImpact: {impact}\n\nSyntax : {name}");
    if !options.is_empty() {
        text += " [options]";
    }
    for Parameter { name, form, .. } in &positional {
        text += &if *form == Form::Mandatory { format!(" <{name}>") } else { format!(" [<{name}>]") };
    }
    text += "\n";
    for (heading, parameters) in [("Arguments:", positional), ("Options: (as <key> or <key>=<value>)", options)] {
        if !parameters.is_empty() {
            text += &format!("\n{heading}\n{}", parameters.into_iter().map(line).collect::<String>());
        }
    }
    text
}

fn line(parameter: &Parameter) -> String {
    let optional = if parameter.form == Form::Mandatory { "" } else { "[optional]" };
    let (kind, default) = parameter.form.kind_and_default();
    let default = default.map_or("no default value".into(), |default| default.to_string());
    format!("\t{} : {optional} {} ({kind}, {default})\n", parameter.name, parameter.description)
}
