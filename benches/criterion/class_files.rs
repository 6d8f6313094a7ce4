//! Parsing and verification, over the classes of the JDK's `java.util` packages. No VM is booted.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use minijvm_classfile::ClassFile;
use minijvm_classpath::Image;
use minijvm_linker::verify::{ClassId, Hierarchy, Unloadable, verify_class};
use minijvm_testkit::default_jdk;

/// Every class of the JDK, parsed beforehand, so that the verifier's look-ups cost next to nothing.
struct Library {
    files: Vec<ClassFile>,
    ids: HashMap<String, ClassId>,
}

struct Subject<'a>(&'a Library, ClassId);

impl Hierarchy for Subject<'_> {
    fn subject(&self) -> Option<ClassId> {
        Some(self.1)
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        self.0.ids.get(name).map(|&id| Some(id)).ok_or(Unloadable)
    }

    fn file(&self, class: ClassId) -> &ClassFile {
        &self.0.files[class.0]
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self.file(class).super_name().map(|name| self.0.ids[name])
    }

    fn shares_package(&self, class: ClassId) -> bool {
        let package = |class| self.file(class).name().rsplit_once('/').map(|(package, _)| package);
        package(class) == package(self.1)
    }
}

fn class_files(criterion: &mut Criterion) {
    let image = Image::open(default_jdk().home.join("lib/modules")).unwrap();
    let bytes_of = |name: &String| image.class(name).unwrap().unwrap().1;
    let names = image.class_names().unwrap();
    let sample: Vec<_> = names.iter().filter(|name| name.starts_with("java/util/")).collect();
    let sample_bytes: &[Cow<[u8]>] = sample.iter().map(|name| bytes_of(name)).collect::<Vec<_>>().leak();
    let throughput = Throughput::Bytes(sample_bytes.iter().map(|bytes| bytes.len() as u64).sum());

    let mut parsing = criterion.benchmark_group("parsing");
    parsing.throughput(throughput.clone());
    for (name, parse) in [("checked", ClassFile::parse as fn(_) -> _), ("trusted", ClassFile::parse_trusted)] {
        let parse_all = || sample_bytes.iter().for_each(|bytes| drop(black_box(parse(Cow::Borrowed(bytes)).unwrap())));
        parsing.bench_function(name, |bencher| bencher.iter(parse_all));
    }
    parsing.finish();

    let library = Library {
        files: names.iter().map(|name| ClassFile::parse_trusted(bytes_of(name)).unwrap()).collect(),
        ids: names.iter().cloned().zip((0..).map(ClassId)).collect(),
    };
    let verify = |id: ClassId| assert!(verify_class(&library.files[id.0], &mut Subject(&library, id)).is_ok());
    criterion.benchmark_group("verification").throughput(throughput).bench_function("stack maps", |bencher| {
        bencher.iter(|| sample.iter().for_each(|&name| verify(library.ids[name])));
    });
}

criterion_group!(benches, class_files);
criterion_main!(benches);
