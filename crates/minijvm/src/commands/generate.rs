//! `minijvm --generate`: the manual page and shell completions, both made from the grammar.

use clap_complete::Shell;

use crate::output::Output;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    Man,
    Bash,
    Zsh,
    Fish,
}

pub fn run(kind: Kind, mut grammar: clap::Command) -> anyhow::Result<i32> {
    let mut text = Vec::new();
    let mut complete = |shell| clap_complete::generate(shell, &mut grammar, "minijvm", &mut text);
    match kind {
        Kind::Bash => complete(Shell::Bash),
        Kind::Zsh => complete(Shell::Zsh),
        Kind::Fish => complete(Shell::Fish),
        Kind::Man => write_manual(grammar, &mut text)?,
    }
    Output::Stdout.write(str::from_utf8(&text)?)?;
    Ok(0)
}

/// One page for everything: the plain command, then a section with each subcommand's own options.
fn write_manual(grammar: clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    use std::io::Write;

    let manual = clap_mangen::Man::new(grammar.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    manual.render_synopsis_section(page)?;
    manual.render_options_section(page)?;
    manual.render_extra_section(page)?;
    for command in grammar.get_subcommands() {
        let is_shared = |id: &clap::Id| grammar.get_arguments().any(|shared| shared.get_id() == id);
        let mut own = command.clone().after_help(None).mut_args(|argument| {
            let hidden = argument.is_hide_set() || is_shared(argument.get_id());
            argument.hide(hidden)
        });
        writeln!(page, ".SH \"MINIJVM {}\"\n.nf", command.get_name().to_uppercase())?;
        for line in own.render_long_help().to_string().lines() {
            writeln!(page, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
        }
        writeln!(page, ".fi")?;
    }
    Ok(())
}
