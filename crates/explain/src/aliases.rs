//! The names that reports give to temporary files.

use std::path::Path;

/// What was unpacked from an archive is called after its place there, as in `app.jar!/BOOT-INF/lib/x.jar`.
#[derive(Default, Clone)]
pub struct Aliases(Vec<(String, String)>);

impl Aliases {
    /// No temporary path may be the start of another.
    pub fn add(&mut self, temporary: &Path, name: String) {
        self.0.push((temporary.display().to_string(), name));
    }

    /// What a report calls this jar or folder.
    pub fn name_of(&self, path: &Path) -> String {
        self.apply(&path.display().to_string())
    }

    /// `text`, with each temporary path in it replaced by its name.
    pub fn apply(&self, text: &str) -> String {
        let present = self.0.iter().filter(|(temporary, _)| text.contains(temporary));
        present.fold(text.to_owned(), |text, (temporary, name)| text.replace(temporary, name))
    }
}
