//! The files in `META-INF/services`, read as `ServiceLoader` reads them. No provider is made.

use minijvm_classfile::Access;
use minijvm_classpath::SourceError;
use minijvm_interpreter::Thrown;
use minijvm_loader::{Class, Loader};

use super::report::{BrokenService, Failure};
use super::{Input, Verifier};
use crate::files::Files;
use crate::naming::internal;

const FOLDER: &str = "META-INF/services/";

impl Verifier<'_> {
    pub(super) fn check_services(
        &mut self,
        input: &Input,
        input_name: &str,
        loader: Loader,
    ) -> Result<(), SourceError> {
        let files = Files::open(&input.path)?;
        for file in files.names_in(FOLDER)? {
            let (service_name, content) = (&file[FOLDER.len()..], files.read(&file)?.unwrap_or_default());
            if !is_class_name(service_name) {
                continue;
            }
            let service = self.load_named(loader, service_name).ok();
            for (line, provider) in providers(&content) {
                let reason = if line == 1 && encoding_rs::Encoding::for_bom(&content).is_some() {
                    Some("follows a byte order mark; save the file as UTF-8 without one".into())
                } else if !is_class_name(&provider) || (service.is_none() && !provider.contains('.')) {
                    // Without a class for the service, this may be a framework's file in a format of its own.
                    service.map(|_| "is not the name of a class".into())
                } else {
                    self.fault_of(loader, service, &provider)
                };
                if let Some(reason) = reason {
                    let (input, file, service) = (input_name.to_owned(), file.clone(), service_name.to_owned());
                    self.report.services.add(BrokenService { input, file, line, service, provider, reason });
                }
            }
        }
        Ok(())
    }

    /// Why `ServiceLoader` would throw at this provider. `service` is `None` if it cannot be loaded.
    fn fault_of(&mut self, loader: Loader, service: Option<Class>, name: &str) -> Option<String> {
        let provider = match self.load_named(loader, name) {
            Ok(provider) => provider,
            Err(failure) if failure.absent_class.as_deref() == Some(name) => {
                return Some(BrokenService::MISSING.into());
            }
            // A provider for an optional library is never asked for without that library.
            Err(failure) => {
                return service.map(|_| format!("cannot be loaded: {}: {}", failure.error, failure.message));
            }
        };
        let service = service?;
        let mut constructors = provider.methods().filter(|it| it.is_constructor() && it.is_public());
        if provider.module().name().is_some() {
            // Such a class is passed over: a module declares its own providers.
            None
        } else if !provider.is_subtype_of(service) {
            Some(format!("is not a subtype of {service}"))
        } else if provider.is_abstract() {
            Some("is abstract".into())
        } else if !provider.file()?.access().contains(Access::PUBLIC) {
            Some("is not public".into())
        } else if !constructors.any(|it| it.descriptor() == "()V") {
            Some("has no public constructor without parameters".into())
        } else {
            None
        }
    }

    fn load_named(&mut self, loader: Loader, dotted_name: &str) -> Result<Class, Failure> {
        let _scope = self.thread.mutator().scope();
        loader.load(self.thread, &internal(dotted_name)).map_err(|Thrown| self.take_failure())
    }
}

/// Each name in a service file, with the number of its line.
fn providers(content: &[u8]) -> Vec<(usize, String)> {
    let text = encoding_rs::UTF_8.decode(content).0.replace("\r\n", "\n");
    let names =
        text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or(line).trim_matches(|it| it <= ' '));
    // A byte order mark spoils the first line even if a comment follows it.
    let has_mark = encoding_rs::Encoding::for_bom(content).is_some();
    let numbered = (1..).zip(names).filter(|&(line, name)| !name.is_empty() || (line == 1 && has_mark));
    numbered.map(|(line, name)| (line, name.to_owned())).collect()
}

fn is_class_name(name: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphabetic() || letter == '_' || letter == '$';
    name.starts_with(is_letter) && name.chars().all(|it| is_letter(it) || it.is_numeric() || it == '.')
}
