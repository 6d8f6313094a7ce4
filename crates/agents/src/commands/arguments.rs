//! The arguments of a diagnostic command: what it takes, and what it was given. The errors are HotSpot's.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// An option, as `name`, `name=true` or `name=false`, and what it is if left out.
    Switch(bool),
    /// An option, as `name=3`.
    Number,
    /// An option, as `name=word`.
    Word,
    /// A word that is known by its position.
    Mandatory,
    Optional,
}

impl Form {
    /// HotSpot's name for the type of such an argument, and its value if it is left out.
    pub(super) fn kind_and_default(self) -> (&'static str, Option<bool>) {
        match self {
            Form::Switch(default) => ("BOOLEAN", Some(default)),
            Form::Number => ("INT", None),
            Form::Word | Form::Mandatory | Form::Optional => ("STRING", None),
        }
    }
}

pub(super) struct Parameter {
    pub(super) name: &'static str,
    pub(super) form: Form,
    pub(super) description: &'static str,
}

impl Parameter {
    pub(super) fn is_option(&self) -> bool {
        matches!(self.form, Form::Switch(_) | Form::Number | Form::Word)
    }

    fn check(&self, value: &str) -> Result<(), String> {
        let kind = match self.form {
            Form::Switch(_) if !["", "true", "false"].contains(&value.to_ascii_lowercase().as_str()) => "Boolean",
            Form::Number if value.parse::<i64>().is_err() => "Integer",
            _ => return Ok(()),
        };
        Err(format!("{kind} parsing error in command argument '{}'. Could not parse: {value}.", self.name))
    }
}

pub(super) struct Arguments<'a> {
    parameters: &'a [Parameter],
    values: Vec<Option<&'a str>>,
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(parameters: &'a [Parameter], words: &'a [String]) -> Result<Self, String> {
        if parameters.is_empty() && !words.is_empty() {
            return Err("The argument list of this diagnostic command should be empty.".into());
        }
        let mut arguments = Arguments { parameters, values: vec![None; parameters.len()] };
        for word in words {
            let (index, value) = arguments.place(word)?;
            parameters[index].check(value)?;
            if arguments.values[index].replace(value).is_some() {
                return Err("Duplicates in diagnostic command arguments".into());
            }
        }
        match parameters.iter().find(|it| it.form == Form::Mandatory && arguments.get(it.name).is_none()) {
            Some(missing) => Err(format!("The argument '{}' is mandatory.", missing.name)),
            None => Ok(arguments),
        }
    }

    /// The parameter that `word` is for, and its value.
    fn place(&self, word: &'a str) -> Result<(usize, &'a str), String> {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let named = self.parameters.iter().position(|it| it.name == key && (it.is_option() || !value.is_empty()));
        // A misspelled option must not become the name of a file.
        let is_slip = word.starts_with('-') && self.parameters.iter().any(Parameter::is_option);
        let is_free = |&index: &usize| !is_slip && !self.parameters[index].is_option() && self.values[index].is_none();
        let positional = || (0..self.values.len()).find(is_free).map(|index| (index, word));
        let place = named.map(|index| (index, value)).or_else(positional);
        place.ok_or_else(|| format!("Unknown argument '{key}' in diagnostic command."))
    }

    fn index(&self, name: &str) -> usize {
        self.parameters.iter().position(|it| it.name == name).expect("a command asks only for its own parameters")
    }

    pub(super) fn get(&self, name: &str) -> Option<&'a str> {
        self.values[self.index(name)]
    }

    /// One that was left out is empty.
    pub(super) fn text(&self, name: &str) -> &'a str {
        self.get(name).unwrap_or_default()
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        let default = self.parameters[self.index(name)].form == Form::Switch(true);
        self.get(name).map_or(default, |value| !value.eq_ignore_ascii_case("false"))
    }
}

/// Splits a command at its spaces. A word, or the value after its `=`, may be in quotes of either kind.
pub(super) fn words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in line.chars() {
        let may_open = word.as_ref().is_none_or(|word| word.ends_with('='));
        match (quote, character) {
            (Some(opened), _) if opened == character => quote = None,
            (None, '"' | '\'') if may_open => {
                word.get_or_insert_default();
                quote = Some(character);
            }
            (None, _) if character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if quote.is_some() { Err("Format error in diagnostic command arguments".into()) } else { Ok(words) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARAMETERS: &[Parameter] = &[
        Parameter { name: "filename", form: Form::Mandatory, description: "" },
        Parameter { name: "-all", form: Form::Switch(false), description: "" },
        Parameter { name: "fold", form: Form::Switch(true), description: "" },
        Parameter { name: "-gz", form: Form::Number, description: "" },
    ];

    fn parse(line: &str) -> String {
        let shown = words(line).and_then(|words| {
            let it = Arguments::parse(PARAMETERS, &words)?;
            Ok(format!("{}|{}|{}|{}", it.text("filename"), it.is_on("-all"), it.is_on("fold"), it.text("-gz")))
        });
        shown.unwrap_or_else(|error| error)
    }

    #[test]
    fn options_and_positions_mix_in_any_order() {
        assert_eq!(parse("it's"), "it's|false|true|");
        assert_eq!(parse(" -gz=3  'my dump'\t-all fold=FALSE"), "my dump|true|false|3");
        assert_eq!(parse("-all=true filename=\"a b\""), "a b|true|true|");
        assert_eq!(parse("day=1/dump"), "day=1/dump|false|true|");
    }

    #[test]
    fn each_mistake_is_named() {
        assert_eq!(parse("-all"), "The argument 'filename' is mandatory.");
        assert_eq!(parse("a b"), "Unknown argument 'b' in diagnostic command.");
        assert_eq!(parse("-live a"), "Unknown argument '-live' in diagnostic command.");
        assert_eq!(parse("-all -all a"), "Duplicates in diagnostic command arguments");
        assert_eq!(parse("-gz a"), "Integer parsing error in command argument '-gz'. Could not parse: .");
        assert_eq!(parse("-all=no a"), "Boolean parsing error in command argument '-all'. Could not parse: no.");
        assert_eq!(parse("'a"), "Format error in diagnostic command arguments");
    }
}
